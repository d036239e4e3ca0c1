// not-in: stress keep-dead-locals
package launcher;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.matches;

import java.nio.file.Files;
import support.Check;
import support.Child;
import support.Scratch;

/** -Xlog:gc writes HotSpot's lines. */
public class GcLogTest {
    static final String DECORATIONS = "\\[\\d+\\.\\d{3}s\\]\\[info *\\]\\[gc *\\] ";

    public static void main(String[] args) {
        Check.run(GcLogTest.class, args);
    }

    static Child collect(String... options) throws Exception {
        ProcessBuilder command = Child.command("-Xmx32m", Program.class.getName(), "collect");
        command.command().addAll(1, java.util.List.of(options));
        return Child.run(command).exits(0).stderrIs("");
    }

    static void checkLog(String log) {
        String[] lines = log.split("\n");
        matches(DECORATIONS + "Using .+", lines[0]);
        for (int i = 1; i < lines.length; i++) {
            matches(DECORATIONS + "GC\\(" + (i - 1)
                    + "\\) Pause (Young|Full) \\(.+\\) \\d+M->\\d+M\\(\\d+M\\) \\d+\\.\\d{3}ms", lines[i]);
        }
        contains("Pause Young", log);
        contains("Pause Full (System.gc())", lines[lines.length - 1]);
    }

    static void testToStandardOutput() throws Exception {
        checkLog(collect("-Xlog:gc").stdout);
    }

    static void testToAFile() throws Exception {
        collect("-Xlog:gc:file=" + Scratch.path("gc.log")).stdoutIs("");
        checkLog(Files.readString(Scratch.path("gc.log")));
    }

    static void testSilentByDefault() throws Exception {
        equal("", collect().stdout);
    }
}
