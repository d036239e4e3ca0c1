// tenure-only
// not-in: stress keep-dead-locals
package launcher;

import java.nio.charset.StandardCharsets;
import support.Check;
import support.Child;
import support.Scratch;

/** The VM says that it is Tenure, and so do the programs in its java.home; and where they differ from HotSpot's. */
public class IdentityTest {
    public static void main(String[] args) {
        Check.run(IdentityTest.class, args);
    }

    static void testName() throws Exception {
        Check.contains("Tenure", System.getProperty("java.vm.name"));
        Child.run(Program.class.getName(), "properties", "java.vm.name").stdoutHas("Tenure");
    }

    static void testToolsRunOnTenure() throws Exception {
        Child.run(new ProcessBuilder(System.getProperty("java.home") + "/bin/javac", "-J-version")).exits(0)
                .stderrHas("Tenure");
    }

    static void testIgnoredFlagsShareOneWarning() throws Exception {
        Child.run("-XX:+UseG1GC", "-XX:G1HeapRegionSize=4m", Program.class.getName(), "echo").exits(0)
                .stderrIs("Tenure warning: Ignoring HotSpot flags that have no meaning here: UseG1GC, G1HeapRegionSize\n");
    }

    static void testByteOrderMarks() throws Exception {
        String text = "\ufeff-Da=1\r\n";
        String utf8 = Scratch.file("utf8", text.getBytes(StandardCharsets.UTF_8));
        String utf16 = Scratch.file("utf16", text.getBytes(StandardCharsets.UTF_16LE));
        Child.run("@" + utf8, "Main").exits(1).stderrHas("byte order mark");
        Child.run("@" + utf16, "Main").exits(1).stderrHas("byte order mark");
        Child.run("-XX:VMOptionsFile=" + utf8, Program.class.getName(), "properties", "a").stdoutIs("1\n");
        Child.run("-XX:VMOptionsFile=" + utf16, "Main").exits(1).stderrHas("save it as UTF-8");
    }

    static void testJshellNeedsNoDebugger() throws Exception {
        Child.run(new ProcessBuilder(System.getProperty("java.home") + "/bin/jshell",
                "-J-Djava.util.prefs.userRoot=" + Scratch.path("preferences"),
                Scratch.file("script.jsh", "System.out.println(6 * 7)\n/exit\n"))).exits(0).stdoutIs("42\n");
    }
}
