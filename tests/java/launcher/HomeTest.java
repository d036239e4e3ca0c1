// tenure-only
// not-in: stress keep-dead-locals
package launcher;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import support.Check;
import support.Child;
import support.Scratch;

/** How the VM finds its JDK, and what it says when the JDK is wrong. */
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
}
