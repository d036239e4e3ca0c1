// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.matches;
import static support.Check.that;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import support.Check;
import support.Child;
import support.Scratch;

/** -XX:CPUProfile. The program counts its own processor time, so a busy machine changes nothing. */
public class ProfilerTest {
    public static class Program {
        static long sink;

        /** Has no call, loop or allocation, so once it is inlined no safepoint lies in it. */
        static long mix(long x) {
            x = x * x + (x >>> 7);
            x = x * x + (x >>> 9);
            return x * x + 1;
        }

        static void loop() {
            long x = sink;
            for (int i = 0; i < 10_000; i++) {
                x = mix(x);
            }
            sink = x;
        }

        static void spin(int millis) {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            for (long end = threads.getCurrentThreadCpuTime() + millis * 1_000_000L; threads.getCurrentThreadCpuTime() < end;) {
                for (int i = 0; i < 10; i++) {
                    loop();
                }
            }
        }

        static void small() {
            spin(150);
        }

        static void large() {
            spin(450);
        }

        public static void main(String[] args) throws InterruptedException {
            Thread other = new Thread(Program::small);
            other.start();
            large();
            other.join();
            Thread.sleep(200);
            System.exit(7);
        }
    }

    public static void main(String[] names) {
        Check.run(ProfilerTest.class, names);
    }

    static List<String> profile(String mode) throws Exception {
        String file = Scratch.file("profile" + mode, "an earlier profile\n");
        Child.run(mode, "-XX:CPUProfile=" + file, "-XX:CPUProfileIntervalMillis=5", "-XX:+CPUProfileShowsTiers",
                Program.class.getName()).exits(7).stderrIs("");
        List<String> lines = Files.readAllLines(Path.of(file));
        lines.forEach(line -> matches("[^;]+(;[^;]+)* [1-9]\\d*", line));
        return lines;
    }

    static int weight(List<String> lines, String regex) {
        return lines.stream().filter(line -> line.matches(regex))
                .mapToInt(line -> Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1))).sum();
    }

    static void checkShares(List<String> lines) {
        int large = weight(lines, "management.ProfilerTest\\$Program.main[^;]*;[^;]*\\.large.*");
        int small = weight(lines, "java.lang.Thread.run[^;]*;[^;]*\\.small.*");
        that(large >= 60 && small >= 15 && large > small * 3 / 2, "450 ms and 150 ms got " + large + " and " + small);
        that(weight(lines, ".*Thread\\.sleep.*") < 10, "sleep takes no processor time");
    }

    static void testInterpretedFrames() throws Exception {
        List<String> lines = profile("-Xint");
        checkShares(lines);
        that(weight(lines, ".*\\.loop_\\[0];[^;]*\\.mix_\\[0] \\d+") >= 20, "the callee has samples in " + lines);
    }

    static void testInlinedMethodWithoutASafepointGetsItsSamples() throws Exception {
        List<String> lines = profile("-Xbatch");
        checkShares(lines);
        int inlined = weight(lines, ".*\\.spin[^;]*;[^;]*\\.loop_\\[[ij]];[^;]*\\.mix_\\[i] \\d+");
        that(inlined > weight(lines, ".*\\.loop_\\[.] \\d+"), "the callee outweighs its loop in " + lines);
    }

    static void testRunningVmShowsItsProfileSoFar() throws Exception {
        try (Target target = new Target("-XX:+StartAttachListener", "-XX:CPUProfile=" + Scratch.path("live-%p"),
                "-XX:CPUProfileIntervalMillis=1")) {
            Check.eventually("a command is sampled",
                    () -> target.jcmd("GC.class_histogram\nProfiler.print").contains(";histogram_print;"));
            equal(true, Files.exists(Scratch.path("live-" + target.pid)));
        }
    }

    static void testUnwritableFileIsRefusedAtTheStart() throws Exception {
        contains("No such file or directory",
                Child.run("-XX:CPUProfile=" + Scratch.path("absent/profile"), "-version").exits(1).stderr);
    }
}
