// flags: -Dstock.jdk=@TENURE_JDK@
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static management.Target.stockTool;
import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.that;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import support.Check;
import support.Child;
import support.Scratch;

/** The file of counters by which jps finds a VM and jstat watches it. */
public class CountersTest {
    public static void main(String[] names) {
        Check.run(CountersTest.class, names);
    }

    static Map<String, String> columns(Child jstat) {
        List<String[]> rows = jstat.exits(0).stdout.lines().map(line -> line.trim().split(" +")).toList();
        Map<String, String> columns = new HashMap<>();
        for (int i = 0; i < rows.get(0).length; i++) {
            columns.putIfAbsent(rows.get(0)[i], rows.get(1)[i]);
        }
        return columns;
    }

    static void awaitCounters(Target target) throws Exception {
        eventually("the file is written", () -> Files.isRegularFile(target.counters())
                && new String(Files.readAllBytes(target.counters())).contains("java.cls.loadedClasses"));
    }

    static void testJpsAndJstat() throws Exception {
        Path file;
        try (Target target = new Target("-Xmx48m", "-XX:+StartAttachListener")) {
            awaitCounters(target);
            file = target.counters();
            equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            stockTool("jps", "-lmv").stdoutHas(target.pid + " management.Target$Subject an-argument -Xmx48m -XX:+Start");
            target.jcmd("GC.run\nGC.run");
            eventually("both collections show", () -> columns(stockTool("jstat", "-gcutil", target.pid)).get("FGC").equals("2"));
            Map<String, String> sizes = columns(stockTool("jstat", "-gc", target.pid));
            double usedKilobytes = Double.parseDouble(sizes.get("OU"));
            that(usedKilobytes > 100 && usedKilobytes <= Double.parseDouble(sizes.get("OC")), "old holds " + sizes);
            String loaded = columns(Target.tool(System.getProperty("java.home"), "jstat", "-class", target.pid)).get("Loaded");
            that(Integer.parseInt(loaded) > 200, "our own jstat reads the count of classes too");
        }
        that(Files.notExists(file), "the file goes with the VM");
    }

    static void testFlagsKeepTheFileAway() throws Exception {
        for (String flag : List.of("-XX:-UsePerfData", "-XX:+PerfDisableSharedMem")) {
            try (Target quiet = new Target(flag); Target later = new Target()) {
                awaitCounters(later);
                that(Files.notExists(quiet.counters()), flag + " makes no file");
            }
        }
    }

    static void testFileOfAKilledVmIsClearedByTheNext() throws Exception {
        try (Target killed = new Target()) {
            awaitCounters(killed);
            killed.process.destroyForcibly().waitFor();
            try (Target next = new Target()) {
                eventually("the stale file is gone", () -> Files.notExists(killed.counters()));
                awaitCounters(next);
            }
        }
    }

    static void testLinkInTheFilesPlaceIsNotFollowed() throws Exception {
        String victim = Scratch.file("victim", "precious");
        ProcessBuilder builder = Target.command();
        builder.command().addAll(0, List.of("sh", "-c", "ln -sf \"$0\" /tmp/hsperfdata_$(id -un)/$$ && exec \"$@\"", victim));
        try (Target target = new Target(builder)) {
            awaitCounters(target);
        }
        equal("precious", Files.readString(Path.of(victim)));
    }
}
