// tenure-only
// not-in: stress keep-dead-locals
package launcher;

import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import support.Check;
import support.Child;
import support.Scratch;

/** How the VM finds its JDK, and what it says when the JDK is wrong or the process crashes. */
public class HomeTest {
    static final Path HOME = Path.of(System.getProperty("java.home"));

    public static void main(String[] args) {
        Check.run(HomeTest.class, args);
    }

    static Child runLauncherIn(String home) throws Exception {
        Path launcher = Files.createDirectories(Scratch.path(home + "/bin")).resolve("tenure");
        Files.copy(HOME.resolve("bin/tenure"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
        return Child.run(new ProcessBuilder(launcher.toString(), "-version"));
    }

    static void testMissingJdkSaysWhatToInstall() throws Exception {
        runLauncherIn("empty").exits(1).stderrHas("cannot find its JDK").stderrHas("openjdk-17-jdk-headless");
    }

    static void testAnotherReleaseIsRefused() throws Exception {
        Scratch.file("newer/release", "JAVA_VERSION=\"21.0.2\"\n");
        runLauncherIn("newer").exits(1).stderrHas("runs on JDK 17").stderrHas("21.0.2");
    }

    static void testResourcesComeFromTheVmsOwnMapping() throws Exception {
        try (InputStream resource = Object.class.getResourceAsStream("Object.class")) {
            Check.equal(0xCA, resource.read());
        }
        String mappings = Files.readString(Path.of("/proc/self/maps"));
        Check.equal(1L, mappings.lines().filter(line -> line.endsWith("/lib/modules")).count());
        Check.that(!mappings.contains("libjimage"), "libjimage is not loaded");
    }

    static class Crasher {
        public static void main(String[] args) throws Exception {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe.getMethod("setMemory", long.class, long.class, byte.class)
                    .invoke(instance.get(null), 8L, 100L, (byte) 0);
        }
    }

    static void testCrashShowsTheJavaStack() throws Exception {
        ProcessBuilder command = Child.command(Crasher.class.getName());
        command.command().addAll(0, List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh"));
        Child child = Child.run(command).stderrHas("Tenure crashed: SIG").stderrHas("HomeTest$Crasher.main");
        Check.that(child.exitCode > 128, "the process dies of the signal");
    }
}
