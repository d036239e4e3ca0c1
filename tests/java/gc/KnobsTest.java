// tenure-only
// not-in: stress keep-dead-locals
package gc;

import static gc.GcLog.launch;
import static support.Check.equal;
import static support.Check.that;

import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;

/** Each of the collector's flags has its effect, and bad values get a message. */
public class KnobsTest {
    static final String FIXED = "-Xms128m -Xmx128m ";
    static final String AGEING = FIXED + "-Xmn6m -XX:-UseAdaptiveSizePolicy ";

    public static void main(String[] args) {
        Check.run(KnobsTest.class, args);
    }

    static long printed(String options, String workload) throws Exception {
        return Long.parseLong(launch(options, workload).exits(0).stdout.trim());
    }

    static void testMaxHeapIsExact() throws Exception {
        equal(37L << 20, printed("-Xmx37m", "max"));
        launch("-Xmx48m", "grow 45").exits(0);
        launch("-Xmx48m", "grow 48").exits(1).stderrHas("OutOfMemoryError");
    }

    static void testDefaultsFollowTheMachine() throws Exception {
        equal(256L << 20, printed("-XX:MaxRAM=1g", "max"));
        equal(768L << 20, printed("-XX:MaxRAM=1g -XX:MaxRAMPercentage=75", "max"));
        equal(30L << 30, printed("-XX:MaxRAM=1t", "max"));
        equal(512L << 20, printed("-XX:MaxRAM=1g -Xms512m", "max"));
        equal(5L, GcLog.of("-XX:ActiveProcessorCount=5", "max").most("Parallel Workers: (\\d+)"));
    }

    static void testInitialHeapGoesToTheNursery() throws Exception {
        that(GcLog.of("-Xms128m -XX:-UseAdaptiveSizePolicy", "garbage 400").largestNurseryMegabytes() > 120,
                "the nursery takes the free space");
        // A busy machine can stretch a pause past the goal, which rightly earns more room.
        long megabytes = Long.MAX_VALUE;
        for (int run = 0; run < 5 && megabytes > 32; run++) {
            megabytes = GcLog.of("-Xms128m -XX:GCTimeRatio=0", "slow-garbage 100").largestNurseryMegabytes();
        }
        that(megabytes >= 24 && megabytes <= 32, "pauses far within the goal earn no more than the first 32 MB");
        equal(4L, GcLog.of("-XX:GCTimeRatio=0", "garbage 400").largestNurseryMegabytes());
    }

    static void testYoungSizes() throws Exception {
        equal(20L, GcLog.of(FIXED + "-Xmn30m", "garbage 100").largestNurseryMegabytes());
        equal(8L, GcLog.of(FIXED + "-XX:MaxNewSize=12m", "garbage 100").largestNurseryMegabytes());
        equal(2, GcLog.of("-XX:NewSize=60m -XX:GCTimeRatio=0", "garbage 100").pauses("Young"));
        equal(8L, GcLog.of("-Xms120m -Xmx120m -XX:NewRatio=9", "garbage 100").largestNurseryMegabytes());
    }

    static void testSurvivorRatio() throws Exception {
        GcLog log = GcLog.of(AGEING + "-Xmn10m -XX:SurvivorRatio=8", "keep 3000");
        equal(8L, log.largestNurseryMegabytes());
        that(log.most("From: .*->(\\d+)K") <= 1024, "survivors past an eighth of the nursery are promoted");
        log = GcLog.of(AGEING + "-Xmn12m -XX:SurvivorRatio=1", "keep 3000");
        that(log.most("From: .*->(\\d+)K") >= 3000, "all fit");
    }

    static void testMaxTenuringThreshold() throws Exception {
        equal(3L, GcLog.of(AGEING + "-XX:MaxTenuringThreshold=3", "keep 100").oldestAge());
        equal(-1L, GcLog.of(AGEING + "-XX:MaxTenuringThreshold=0", "keep 100").oldestAge());
    }

    static void testTargetSurvivorRatio() throws Exception {
        equal(1L, GcLog.of(AGEING + "-XX:TargetSurvivorRatio=10", "keep 500").oldestAge());
        that(GcLog.of(AGEING + "-XX:TargetSurvivorRatio=90", "keep 500").oldestAge() > 10, "survivors keep ageing");
    }

    static void testAdaptivePolicyStopsCopyingWhatLasts() throws Exception {
        that(GcLog.of(AGEING, "keep 100").oldestAge() > 10, "survivors keep ageing");
        that(GcLog.of(AGEING + "-XX:+UseAdaptiveSizePolicy", "keep 100").oldestAge() <= 2, "they are soon promoted");
    }

    static void testPretenureSizeThreshold() throws Exception {
        String oldAtFirstPause = "GC\\(0\\) ParOldGen: (\\d+)K";
        equal(0L, GcLog.of(AGEING + "-XX:PretenureSizeThreshold=100k", "garbage 8").most(oldAtFirstPause));
        that(GcLog.of(AGEING + "-XX:PretenureSizeThreshold=1k", "garbage 8").most(oldAtFirstPause) > 2048, "born old");
    }

    static void testTlabSize() throws Exception {
        equal(0, GcLog.of(AGEING, "threads 100").pauses("Young"));
        that(GcLog.of(AGEING + "-XX:TLABSize=256k", "threads 100").pauses("Young") >= 5, "each thread takes 256 KB");
    }

    static void testMaxGcPauseMillis() throws Exception {
        String heap = "-Xms256m -Xmx256m -XX:MaxGCPauseMillis=";
        that(GcLog.of(heap + 1, "window 400").pauses("") > GcLog.of(heap + 60_000, "window 400").pauses(""),
                "a tight goal takes more pauses");
    }

    static void testGcTimeRatio() throws Exception {
        equal(64L, GcLog.of("-XX:GCTimeRatio=1000000", "garbage 800").largestNurseryMegabytes());
    }

    static void testHeapFreeRatios() throws Exception {
        String heap = "-Xmx512m -Xmn6m -XX:GCTimeRatio=0 ";
        int byDefault = GcLog.of(heap, "grow 150").pauses("Full");
        that(GcLog.of(heap + "-XX:MinHeapFreeRatio=80", "grow 150").pauses("Full") < byDefault, "more headroom");
        that(GcLog.of(heap + "-XX:MaxHeapFreeRatio=10", "grow 150").pauses("Full") > byDefault, "less headroom");
    }

    static void testSoftRefLruPolicy() throws Exception {
        launch("", "soft").stdoutIs("kept\n");
        launch("-XX:SoftRefLRUPolicyMSPerMB=0", "soft").stdoutIs("cleared\n");
    }

    static void testDisableExplicitGc() throws Exception {
        equal(3, GcLog.of("", "soft").pauses("Full (System.gc())"));
        equal(0, GcLog.of("-XX:+DisableExplicitGC", "soft").pauses("Full"));
    }

    static void testAlwaysPreTouch() throws Exception {
        that(printed(FIXED + "-XX:+AlwaysPreTouch", "resident") >= printed(FIXED, "resident") + 110, "it is resident");
    }

    static void testUseTransparentHugePages() throws Exception {
        long added = printed(FIXED, "huge-pages") - printed(FIXED + "-XX:-UseTransparentHugePages", "huge-pages");
        equal(Files.exists(Path.of("/sys/kernel/mm/transparent_hugepage")), added >= 128);
    }

    static void testContradictionsNameBothFlags() throws Exception {
        launch("-Xms64m -Xmx32m", "max").exits(1).says("-Xms").says("-Xmx");
        launch("-Xmn64m -Xmx32m", "max").exits(1).says("-Xmn").says("-Xmx");
        launch("-XX:NewSize=8m -XX:MaxNewSize=4m", "max").exits(1).says("NewSize is").says("MaxNewSize");
        launch("-XX:MinHeapFreeRatio=50 -XX:MaxHeapFreeRatio=40", "max").exits(1).says("MinHeapFreeRatio")
                .says("MaxHeapFreeRatio");
        launch("-Xmn8m -XX:NewRatio=2", "max").exits(0).says("NewRatio").says("-Xmn");
        launch("-Xmn1m -XX:TLABSize=2m", "max").exits(1).says("TLABSize").says("-Xmn");
    }

    static void testAFlagThatGivesWaySaysToWhat() throws Exception {
        String[][] cases = {
            {"-Xmx64m -XX:MaxRAMPercentage=50", "MaxRAMPercentage", "-Xmx"},
            {"-XX:MaxRAM=1g -XX:MaxRAMPercentage=10 -Xms200m", "MaxRAMPercentage", "-Xms"},
            {"-XX:MaxRAM=1t -XX:MaxRAMPercentage=50", "MaxRAMPercentage", "32-bit references"},
            {"-Xmx64m -XX:NewRatio=7 -XX:NewSize=16m", "NewRatio", "NewSize"},
            {"-XX:NewRatio=2 -XX:MaxNewSize=4m", "NewRatio", "MaxNewSize"},
            {"-Xmn8m -XX:MaxGCPauseMillis=5", "MaxGCPauseMillis", "-Xmn"},
            {"-XX:-UseAdaptiveSizePolicy -XX:GCTimeRatio=9", "GCTimeRatio", "UseAdaptiveSizePolicy"},
            {"-XX:ScheduleSeed=1 -XX:ParallelGCThreads=4", "ParallelGCThreads", "ScheduleSeed"},
        };
        for (String[] words : cases) {
            launch(words[0], "max").exits(0).stderrHas(words[1] + " gives way to").stderrHas(words[2]);
        }
        launch("-XX:MaxRAM=1g -XX:MaxRAMPercentage=50 -Xms200m -XX:NewRatio=2 -XX:MaxGCPauseMillis=5", "max").stderrIs("");
    }

    static void testImpossibleValuesNameTheLimit() throws Exception {
        launch("-Xmx32g", "max").exits(1).says("32767 MB");
        launch("-Xmx1m", "max").exits(1).says("at least 2 MB");
        launch("-XX:MaxTenuringThreshold=16", "max").exits(1).says("0 ... 15");
        launch("-XX:ParallelGCThreads=0", "max").exits(1).says("1 ... 256");
        launch("-XX:SurvivorRatio=0", "max").exits(1).says("SurvivorRatio");
    }
}
