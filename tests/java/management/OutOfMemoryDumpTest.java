// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static support.Check.equal;
import static support.Check.that;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import support.Check;
import support.Child;
import support.Scratch;

/** What the flags ask for when the heap first runs out. tests/heap_dump reads the dumps' contents. */
public class OutOfMemoryDumpTest {
    /** Two threads fill the heap, and each outlives its error. */
    public static class Hog {
        static void fill() {
            try {
                for (Object[] chain = null; ; ) {
                    chain = new Object[] {chain, new byte[1000]};
                }
            } catch (OutOfMemoryError expected) {
                // The chain is garbage now.
            }
        }

        public static void main(String[] args) throws InterruptedException {
            Thread other = new Thread(Hog::fill);
            other.start();
            fill();
            other.join();
        }
    }

    public static void main(String[] names) {
        Check.run(OutOfMemoryDumpTest.class, names);
    }

    static Child run(String... options) throws Exception {
        ProcessBuilder builder = Child.command(options);
        builder.command().addAll(List.of("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", Hog.class.getName()));
        return Child.run(builder);
    }

    static void checkIsWhole(byte[] dump) {
        equal("JAVA PROFILE 1.0.2", new String(dump, 0, 18));
        equal((byte) 0x2C, dump[dump.length - 9], "the last record's tag");
        that(dump.length > 6 << 20, "the chains are in it");
    }

    static void testOneDumpGoesIntoTheFolder() throws Exception {
        Path folder = Files.createDirectory(Scratch.path("dumps"));
        Child child = run("-XX:HeapDumpPath=" + folder, "-XX:HeapDumpGzipLevel=1").exits(0);
        equal(1L, child.stdout.lines().filter(line -> line.startsWith("Dumping heap to ")).count());
        try (Stream<Path> files = Files.list(folder)) {
            Path file = files.findFirst().orElseThrow();
            Check.matches("java_pid\\d+\\.hprof\\.gz", file.getFileName().toString());
            equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            try (InputStream unpacked = new GZIPInputStream(Files.newInputStream(file))) {
                checkIsWhole(unpacked.readAllBytes());
            }
        }
    }

    static void testEmptyPathIsTheDefault() throws Exception {
        Path folder = Files.createDirectory(Scratch.path("working"));
        ProcessBuilder builder = Child.command("-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=",
                Hog.class.getName());
        Child.run(builder.directory(folder.toFile())).exits(0).says("Dumping heap to java_pid").says("file created");
    }

    static void testDumpThenCommandThenExit() throws Exception {
        Path file = Scratch.path("exit.hprof");
        run("-XX:HeapDumpPath=" + file, "-XX:+ExitOnOutOfMemoryError", "-XX:OnOutOfMemoryError=mv " + file + " " + file + ".kept")
                .exits(3).says("Heap dump file created").says("Terminating due to java.lang.OutOfMemoryError");
        checkIsWhole(Files.readAllBytes(Scratch.path("exit.hprof.kept")));
    }

    /** Keeps the heap full to the last byte. */
    public static class Hoarder {
        static Object[] chain;

        public static void main(String[] args) {
            while (true) {
                chain = new Object[] {chain};
            }
        }
    }

    static void testCommandCanAttachToTheFullVm() throws Exception {
        String jstack = System.getProperty("java.home") + "/bin/jstack";
        Child.run("-Xmx8m", "-XX:+ExitOnOutOfMemoryError", "-XX:OnOutOfMemoryError=" + jstack + " %p", Hoarder.class.getName())
                .exits(3).says("OutOfMemoryDumpTest$Hoarder.main(");
    }

    static void testEarlierDumpIsKept() throws Exception {
        String file = Scratch.file("earlier.hprof", "precious");
        run("-XX:HeapDumpPath=" + file).exits(0).says("Unable to create " + file + ": File exists");
        equal("precious", Files.readString(Path.of(file)));
    }
}
