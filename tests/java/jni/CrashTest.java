// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package jni;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.matches;
import static support.Check.that;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import jdk.internal.misc.Unsafe;
import support.Check;
import support.Child;
import support.Scratch;

/** The report of a crash in a user's native code, in the VM and in compiled code. */
public class CrashTest {
    static native int store(long address);

    static native int recurse(int depth);

    public static class Crasher {
        static final Unsafe UNSAFE = Unsafe.getUnsafe();

        static int peek(long address) {
            return UNSAFE.getInt(address);
        }

        public static void main(String[] args) {
            System.loadLibrary("jnitest");
            switch (args[0]) {
                case "store" -> store(8);
                case "recurse" -> recurse(0);
                case "fill" -> UNSAFE.setMemory(8, 100, (byte) 0);
                default -> {
                    long block = UNSAFE.allocateMemory(4);
                    for (int left = 100_000; ; left--) {
                        UNSAFE.putInt(block, peek(block & (-left >> 31)) + 1);
                    }
                }
            }
        }
    }

    public static void main(String[] names) {
        Check.run(CrashTest.class, names);
    }

    static String crash(String how, String option) throws Exception {
        ProcessBuilder builder = Child.command(option, "-Xbatch", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-Djava.library.path=" + System.getProperty("java.library.path"), Crasher.class.getName(), how);
        builder.command().addAll(0, List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh"));
        Child child = Child.run(builder.directory(Scratch.path("").toFile())).stderrHas("Tenure crashed: SIG");
        that(child.exitCode > 128, "the process dies of the signal");
        Path file = Scratch.path(child.stderr.replaceFirst("(?s).*This report is also in (\\S+).*", "$1"));
        equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        String report = Files.readString(file);
        contains(report, child.stderr);
        contains("\nFlags: " + option + " -Xbatch ", report);
        return report;
    }

    static void testFaultInNativeCode() throws Exception {
        matches("(?s).*Native frames:\n.*\tJava_jni_CrashTest_store \\(libjnitest.so\\+0x.*Java frames:\n"
                + "\tjni/CrashTest.store\\(J\\)I native\n\tjni/CrashTest\\$Crasher.main\\S+ pc \\d+, line 36\n",
                crash("store", "-Xmx40m"));
    }

    static void testNativeCodeOverflowsItsStack() throws Exception {
        contains("Java frames:\n\tjni/CrashTest.recurse(I)I native\n", crash("recurse", "-XX:ErrorFile=own-%p.txt"));
    }

    static void testCommandRunsAfterTheReport() throws Exception {
        Path copy = Scratch.path("copy.txt");
        crash("store", "-XX:OnError=cp hs_err_pid%p.log " + copy);
        contains("Java frames:", Files.readString(copy));
    }

    static void testFaultInTheVm() throws Exception {
        contains("\tjni/CrashTest$Crasher.main(", crash("fill", "-Xint"));
    }

    static void testFaultInCompiledCode() throws Exception {
        matches("(?s).*Java frames:\n.*\tjni/CrashTest\\$Crasher.main\\S+ compiled\n", crash("peek", "-Xmixed"));
    }
}
