// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package launcher;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import support.Check;
import support.Child;
import support.Scratch;

/** What start scripts and other programs expect of whichever VM they find. */
public final class DropInTest {
    private static final String PROGRAM = Program.class.getName();

    public static void main(String[] args) {
        Check.run(DropInTest.class, args);
    }

    static void testTheOptionsOfStartScriptsGetOneWarning() throws Exception {
        Child child = Child.run("-server", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-Xmx64m",
                "-XX:InitiatingHeapOccupancyPercent=35", "-XX:G1HeapRegionSize=16m", "-XX:+ExplicitGCInvokesConcurrent",
                "-XX:+ParallelRefProcEnabled", "-XX:+AlwaysPreTouch", "-XX:MaxInlineLevel=15", "-XX:+UseNUMA",
                "-XX:MaxMetaspaceSize=256m", "-XX:+PerfDisableSharedMem", "-XX:TieredStopAtLevel=1",
                "-Xlog:gc*:file=" + Scratch.path("gc.log") + ":time,tags:filecount=10,filesize=100M",
                PROGRAM, "collect").exits(0).stdoutIs("");
        Check.matches("Tenure warning: Ignoring HotSpot flags .*UseG1GC.*UseNUMA.*\n", child.stderr);
        Check.matches("(?s).*\\[\\d{4}-\\d\\d-\\d\\dT[^]]*\\]\\[gc *\\] GC\\(\\d+\\) Pause Full.*",
                Files.readString(Scratch.path("gc.log")));
    }

    static void testTheFlagTableAnswersWhatScriptsAsk() throws Exception {
        String table = Child.run("-XX:+UseG1GC", "-Xmx64m", "-XX:+PrintFlagsFinal", "-version").exits(0).stdout;
        Matcher row = Pattern.compile("(?m)^ *\\w+ +(\\w+) += (\\S*) +\\{[^}]+\\} \\{([^}]+)\\}$").matcher(table);
        Map<String, String> flags = new HashMap<>();
        while (row.find()) {
            flags.put(row.group(1), row.group(2) + " " + row.group(3));
        }
        Check.equal("67108864 command line", flags.get("MaxHeapSize"));
        Check.equal("0 default", flags.get("MaxDirectMemorySize"));
        Check.equal("false default", flags.get("UseG1GC"));
        Check.equal("true default", flags.get("UseCompressedOops"));
    }

    static void testSharesOfMemorySizeTheHeap() throws Exception {
        Child.run("-XX:MaxRAM=1g", "-XX:InitialRAMPercentage=12.5", "-XX:MinRAMPercentage=50",
                "-XX:+PrintCommandLineFlags", "--version").exits(0).stderrIs("")
                .stdoutHas("-XX:InitialHeapSize=134217728 -XX:MaxHeapSize=268435456 ");
        Child.run("-XX:MaxRAM=200m", "-XX:InitialRAMPercentage=75", "-XX:MinRAMPercentage=50",
                "-XX:+PrintCommandLineFlags", "--version").exits(0).stderrHas("InitialRAMPercentage gives way")
                .stdoutHas("-XX:InitialHeapSize=104857600 -XX:MaxHeapSize=104857600 ");
        Child.run("-XX:InitialRAMPercentage=101", "--version").exits(1).stderrHas("InitialRAMPercentage");
    }

    static void testInitialFlagsAreTheDefaults() throws Exception {
        Check.matches("(?s).* SurvivorRatio += 4 .*",
                Child.run("-XX:SurvivorRatio=7", "-XX:+PrintFlagsInitial", "NoSuchClass").exits(0).stdout);
    }

    static void testHotSpotsNamesForFlagsSetThem() throws Exception {
        String table = Child.run("-XX:TieredStopAtLevel=1", "-XX:+AlwaysTenure", "-Xmaxjitcodesize32m",
                "-XX:+PrintFlagsFinal", "--version").exits(0).stderrIs("").stdout;
        for (String row : new String[] {"UseCompiler += true", "UseFullBudget += false", "MaxTenuringThreshold += 0",
                "ReservedCodeCacheSize += 33554432"}) {
            Check.matches("(?s).* " + row + " .*", table);
        }
        Child.run("-XX:TieredStopAtLevel=0", "--version").exits(0).stdoutHas("interpreted mode");
        Child.run("-XX:TieredStopAtLevel=5", "--version").exits(1).stderrHas("TieredStopAtLevel=5");
    }

    static void testOnlyPassesThatExistCanBeNamed() throws Exception {
        Child.run("-XX:DisablePasses=hoist,all", "-XX:PrintIR=build,clean", "-Xint", "--version").exits(0).stderrIs("");
        Child.run("-XX:PrintIR=build,hoists", "--version").exits(1).stderrHas("'hoists' is not one of all,build,");
        Child.run("-XX:DisablePasses=unrol", "--version").exits(1).stderrHas(",unroll,");
        Child.run("-XX:DisablePasses=clean", "--version").exits(1).stderrHas("'clean' is not one of");
    }

    /** Keeps one object in a hundred, so that each collection near the limit still frees a little. */
    public static final class SlowLeak {
        static Object[] kept;
        static volatile Object dropped;

        public static void main(String[] args) {
            try {
                for (long i = 0; true; i++) {
                    dropped = new byte[64];
                    kept = i % 100 == 0 ? new Object[] {kept, dropped} : kept;
                }
            } catch (OutOfMemoryError full) {
                kept = null;
            }
        }
    }

    static void testAHeapThatIsTooSmallFailsWithoutThrashing() throws Exception {
        String log = Child.run("-Xms8m", "-Xmx8m", "-Xlog:gc", SlowLeak.class.getName()).exits(0).stdout;
        long full = log.lines().filter(line -> line.contains("Pause Full")).count();
        Check.that(full > 0 && full < 300, "it fails after few full collections, and not " + full);
    }
}
