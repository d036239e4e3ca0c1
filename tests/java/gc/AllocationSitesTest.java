// tenure-only
// not-in: stress compiled-stress keep-dead-locals compiled deoptimized interpreted
package gc;

import static support.Check.equal;
import static support.Check.that;

import java.util.regex.Pattern;
import java.util.stream.LongStream;
import support.Check;
import support.Child;

/** Sites whose objects last are pretenured, and the profile tells them from the others. */
public class AllocationSitesTest {
    static final String[] ENGINES = {"-Xint", "-Xbatch"};
    static final int MB = 1 << 20;

    public static void main(String[] args) {
        Check.run(AllocationSitesTest.class, args);
    }

    static final class Program {
        static final class Cell {
            Cell previous;
            long[] numbers;
            long number;
        }

        static Cell newest;

        static void add(long number) {
            Cell cell = new Cell();
            cell.numbers = new long[5];
            cell.previous = newest;
            cell.number = cell.numbers[4] = number;
            newest = cell;
        }

        static void waste() {
            Garbage.sink = new byte[224];
        }

        /** Keeps 24 and 56 bytes a turn and drops 240; then, if asked, drops everything from the same sites. */
        public static void main(String[] args) {
            int turns = MB / 4;
            for (int i = 0; i < turns; i++) {
                add(i);
                waste();
            }
            for (Cell cell = newest; cell != null; cell = cell.previous) {
                if (cell.number != --turns || cell.numbers[4] != turns) {
                    throw new AssertionError("cell " + turns);
                }
            }
            for (int i = 0; i < 2 * MB && args.length > 0; i++) {
                newest = null;
                add(i);
            }
        }
    }

    static GcLog run(String options, String arguments) throws Exception {
        String line = "-Xms96m -Xmx96m -Xmn9m " + options + " " + Program.class.getName() + " " + arguments;
        return new GcLog(Child.run(line.trim().split(" +")).exits(0).stdout);
    }

    static String site(String type, String method) {
        return Pattern.quote("class=" + type + " at=" + Program.class.getName() + "." + method)
                + "\\(AllocationSitesTest.java:(?:\\d+)\\)";
    }

    /** How far the old generation grew while the program ran, rather than in pauses. */
    static long bornOldKilobytes(GcLog log) {
        long[] before = log.numbers("ParOldGen: (\\d+)K");
        long[] after = log.numbers("ParOldGen: .*->(\\d+)K");
        long sum = 0;
        for (int i = 1; i < before.length; i++) {
            sum += before[i] - after[i - 1];
        }
        return sum;
    }

    static void testLastingSitesArePretenuredUntilTheirObjectsDie() throws Exception {
        for (String engine : ENGINES) {
            GcLog log = run(engine + " -Xlog:gc*=debug -XX:+VerifyAfterGC", "then-drop");
            for (String generation : new String[] {"old", "young"}) {
                Check.matches("(?s).*Born " + generation + ": " + site("[J", "add") + ".*", log.text());
                Check.matches("(?s).*Born " + generation + ": " + site(Program.Cell.class.getName(), "add") + ".*",
                        log.text());
            }
            that(!log.text().contains("waste("), "garbage stays young");
            long kilobytes = bornOldKilobytes(log);
            that(kilobytes > 10_000 && kilobytes < 100_000, engine + ": " + kilobytes + " of 180,000 KB were born old");
        }
    }

    static void testFlagsSwitchPretenuringOff() throws Exception {
        equal(0L, bornOldKilobytes(run("-Xlog:gc* -XX:-PretenureBySite", "")));
        equal(0L, bornOldKilobytes(run("-Xlog:gc* -XX:MaxTenuringThreshold=1", "")));
    }

    static void near(double expectedMegabytes, double tolerance, long bytes, String what) {
        that(Math.abs(bytes - expectedMegabytes * MB) <= tolerance * MB, what + " is " + bytes);
    }

    static void testProfileEstimatesEachSite() throws Exception {
        for (String engine : ENGINES) {
            GcLog log = run(engine + " -XX:+ProfileAllocationSites", "");
            String kept = ".* " + site("[J", "add");
            String wasted = ".* " + site("[B", "waste");
            near(14, 2, log.most("\\[gc,sites\\] Site allocated=(\\d+)" + kept), "allocated and kept");
            near(13, 2.5, log.most(" survived=(\\d+)" + kept), "survived");
            near(13, 2.5, log.most(" promoted=(\\d+)" + kept), "promoted");
            near(60, 4, log.most("allocated=(\\d+)" + wasted), "allocated and dropped");
            near(0, 0.5, log.most(" survived=(\\d+)" + wasted), "garbage that survived");
        }
    }

    /** Each JDK method here has an intrinsic that makes a String of 24 bytes and a byte[] of as many. */
    static final class Strings {
        public static void main(String[] args) {
            StringBuilder builder = new StringBuilder("text");
            for (int i = 0; i < MB / 8; i++) {
                Garbage.sink = Integer.toString(i);
                Garbage.sink = builder.toString();
                Garbage.sink = "text".substring(1);
                Garbage.sink = "text".replace('x', 's');
                Garbage.sink = "te".concat("xt");
            }
        }
    }

    static void testEachAllocationOfAnIntrinsicIsChargedForItself() throws Exception {
        for (String engine : ENGINES) {
            GcLog log = new GcLog(Child.run(engine, "-XX:+ProfileAllocationSites", Strings.class.getName()).exits(0).stdout);
            for (String type : new String[] {"java.lang.String", "\\[B"}) {
                near(15, 1.5, LongStream.of(log.numbers("allocated=(\\d+) .* class=" + type + " at=")).sum(), type);
                near(3, 0.8, log.most("allocated=(\\d+) .* class=" + type + " at=java.lang.Integer.toString"), type);
            }
        }
    }

    static void testOnlyNamingTheTagsSwitchesTheProfileOn() throws Exception {
        that(!GcLog.of("", "max").text().contains("Site "), "gc* leaves it off");
        GcLog.launch("-Xlog:gc+sites", "garbage 8").exits(0).stdoutHas("class=[B at=gc.Workload.garbage(Workload.java:");
        GcLog.launch("-XX:+ProfileAllocationSites -Xlog:gc*:stderr", "objects 0").exits(0).stdoutIs("")
                .stderrHas("Site allocated=");
    }
}
