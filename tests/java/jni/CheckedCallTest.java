// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package jni;

import static support.Check.*;

import java.nio.file.Files;
import java.util.List;
import support.Check;
import support.Child;
import support.Scratch;

/** -Xcheck:jni. The natives are in tests/jni/misuse.c. */
public final class CheckedCallTest {
    private static final int ABORTED = 128 + 6;
    static String text;

    static native void keep(Object object);
    static native String returnAsString(Object object);
    static native void commit(String mistake, int[] array);

    static int take(double number, String string) {
        return string.length();
    }

    public static void main(String[] args) {
        Check.run(CheckedCallTest.class, args);
    }

    public static final class Culprit {
        public static void main(String[] args) {
            System.loadLibrary("jnitest");
            int[] array = new int[3];
            keep(array);
            returnAsString(args[0].equals("returned type") ? array : "text");
            commit(args[0], array);
            System.out.println(array[0]);
        }
    }

    /** In a folder of its own, which takes any crash report. */
    private static Child runChecked(Class<?> main, String... arguments) throws Exception {
        ProcessBuilder command = Child.command("-Xcheck:jni",
                "-Djava.library.path=" + System.getProperty("java.library.path"), main.getName());
        command.command().addAll(List.of(arguments));
        return Child.run(command.directory(Files.createDirectories(Scratch.path("checked")).toFile()));
    }

    static void testCorrectCodeHearsNothing() throws Exception {
        runChecked(Culprit.class, "none").exits(0).stdoutIs("7\n").stderrIs("");
    }

    static void testWholeTablePassesCallsOn() throws Exception {
        for (Class<?> test : new Class<?>[] {CallTest.class, DataTest.class, ClassTest.class}) {
            runChecked(test).exits(0);
        }
    }

    static void testUndefinedUsesAbort() throws Exception {
        String[][] cases = {
            {"stale local", "GetObjectClass: .* of a call that has returned"},
            {"deleted local", "GetObjectClass: the local reference .* has been deleted"},
            {"deleted global", "GetObjectClass: the global reference .* has been deleted"},
            {"local deleted as global", "DeleteGlobalRef: the reference is a local one, not a global one"},
            {"object as class", "GetSuperclass: a \\[I is given where a java.lang.Class is needed"},
            {"null string", "GetStringLength: null is given where a java.lang.String is needed"},
            {"bad text", "NewStringUTF: the string is not in modified UTF-8"},
            {"unattached thread", "FindClass: the calling thread is not attached to the VM"},
            {"field type", "GetStaticIntField: jni.CheckedCallTest.text has another type than this function"},
            {"static field", "GetObjectField: jni.CheckedCallTest.text is static"},
            {"field value", "SetStaticObjectField: a \\[I is given where a java.lang.String is needed"},
            {"null method", "CallVoidMethod: .* is no method ID"},
            {"result type", "CallStaticLongMethod: jni.CheckedCallTest.take has another type than this function"},
            {"argument", "CallStaticIntMethod: a \\[I is given where a java.lang.String is needed"},
            {"element type", "GetLongArrayElements: a \\[I is given where a \\[J is needed"},
            {"overrun", "ReleaseIntArrayElements: native code has written outside the 12 bytes that it got"},
            {"double release", "ReleaseIntArrayElements: .* has been released already"},
            {"returned type", "return: a \\[I is given where a java.lang.String is needed"},
        };
        for (String[] each : cases) {
            matches("(?s)FATAL ERROR in native method: " + each[1] + "\n.*",
                    runChecked(Culprit.class, each[0]).exits(ABORTED).stderr);
        }
    }

    static void testRiskyUsesWarn() throws Exception {
        String[][] cases = {
            {"unchecked call", "GetSuperclass: called without checking for an exception from CallStaticIntMethod"},
            {"pending exception", "GetSuperclass: called with an exception pending"},
            {"critical call", "GetArrayLength: called inside a critical section"},
            {"open critical", "return: a critical section is still open"},
        };
        for (String[] each : cases) {
            runChecked(Culprit.class, each[0]).exits(0).stdoutIs("7\n")
                    .stderrHas("WARNING in native method: " + each[1] + "\n\tat jni.CheckedCallTest.commit(");
        }
    }
}
