// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package tiers;

import static support.Check.equal;
import static support.Check.that;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import support.Check;
import support.Child;

/** The compiler's log shows that each option acts, and that the other tests here reach what they are meant to. */
public class ModesTest {
    static final String WORKLOAD = "tiers.Workload";

    public static void main(String[] args) {
        Check.run(ModesTest.class, args);
    }

    static String log(String arguments) throws Exception {
        return Child.run(("-Xmixed -Xbatch -XX:+PrintCompilation " + arguments).split(" ")).exits(0).stdout;
    }

    static long count(String regex, String log) {
        return Pattern.compile(regex).matcher(log).results().count();
    }

    static void shows(String regex, String log) {
        that(count(regex, log) > 0, "the log shows " + regex);
    }

    static void lacks(String regex, String log) {
        equal(0L, count(regex, log), "lines with " + regex);
    }

    static void testXintCompilesNothing() throws Exception {
        equal("sum 400000\n", log("-Xint tiers.Workload hot"));
        equal("interpreted mode 1\n", log("-Xint tiers.Workload brief"));
        equal("sum 400000\n", log("-XX:+KeepDeadLocals tiers.Workload hot"));
    }

    static void testXcompCompilesAtTheFirstCall() throws Exception {
        String eager = log("-Xcomp tiers.Workload brief");
        shows("Workload::once \\(", eager);
        shows("compiled mode 1", eager);
        shows("stub  java", eager);
        String mixed = log("tiers.Workload brief");
        lacks("Workload::once", mixed);
        shows("mixed mode 1", mixed);
    }

    static void testHotMethodGetsBothBudgets() throws Exception {
        shows("(?s)(\\d+) quick tiers.Workload::reflected \\(.*full  tiers.Workload::reflected [^\n]*replaces \\1\n",
                log("-Dsun.reflect.inflationThreshold=99999 tiers.Workload calls"));
        lacks("full  tiers.Workload::reflected", log("-XX:-UseFullBudget tiers.Workload calls"));
    }

    static void testOnlyFrequentTrapsReplaceCode() throws Exception {
        equal(1L, count("Workload::reflected", log("tiers.Workload rare")));
        String log = log("tiers.Workload frequent");
        equal(2L, count("Workload::reflected \\(", log));
        shows("Workload::reflected .* after 100 traps: unlinked", log);
    }

    static void testReceiverThatFirstComesInCompiledCodeIsInlined() throws Exception {
        String log = log("-XX:PrintIR=build -XX:PrintIRFilter=*.measure tiers.Workload second-receiver");
        shows("measure .* after 100 traps: class", log);
        lacks("FIND_INTERFACE|CALL", log);
    }

    static void testExcludedMethodIsNeitherCompiledNorInlined() throws Exception {
        for (String name : new String[] {"tiers.Workload::hot", "tiers/Workload.hot", "*Workload,h*"}) {
            String log = log("-XX:CompileCommand=exclude," + name + " tiers.Workload hot");
            lacks("Workload::hot", log);
            shows("Workload::call @\\d+ \\((\\d+) bytes, \\1 with inlining", log);
        }
        Child.run("-XX:CompileCommand=exclude,hot", WORKLOAD).exits(1).says("Class::method");
    }

    static void testCompileAtMost() throws Exception {
        equal(3L, count("with inlining", log("-XX:CompileAtMost=3 tiers.Workload hot")));
    }

    static void testPrintAssembly() throws Exception {
        String log = log("-XX:+PrintAssembly tiers.Workload hot");
        shows("\n +[0-9a-f]{8}  ret\n", log);
        shows("; trap site in tiers.Workload::hot", log);
    }

    static void testCompilationTimeIsReported() throws Exception {
        Child.run("-Xcomp", WORKLOAD, "timed").exits(0).stdoutIs("Tenure 64-Bit Compiler\n");
    }

    /** Runs the endless workload until lines with all the parts have come, in order. Returns its process id. */
    static long watch(String option, String... parts) throws Exception {
        Process process = Child.command("-Xmixed", "-XX:+PrintCompilation", option, WORKLOAD, "endless").start();
        try (BufferedReader lines = process.inputReader()) {
            for (String part : parts) {
                that(lines.lines().anyMatch(line -> line.matches(".*" + part + ".*")), "the log shows " + part);
            }
            process.getOutputStream().write('\n');
            process.getOutputStream().close();
            String rest = String.join("\n", lines.lines().toList());
            shows("threads .*main", rest);
            lacks("threads .*Compiler", rest);
        }
        equal(0, process.waitFor());
        return process.pid();
    }

    static void testDeoptimizeALotInvalidatesAgainAndAgain() throws Exception {
        String invalidated = "Workload::call.* invalidated: DeoptimizeALot";
        watch("-XX:+DeoptimizeALot", invalidated, "Workload::call.* with inlining", invalidated);
    }

    static void testBackgroundThreadCompilesAndWritesThePerfMap() throws Exception {
        Path map = Path.of("/tmp/perf-" + watch("-XX:+WritePerfMap", "full  tiers.Workload::call \\(") + ".map");
        shows("(?m)^[0-9a-f]+ [0-9a-f]+ full  tiers.Workload::call$", Files.readString(map));
        Files.delete(map);
    }

    static void testLoadedOverridesInvalidate() throws Exception {
        String log = log("tiers.InvalidationTest");
        shows("waitAtLight @\\d+ invalidated: .*GreenLight was loaded", log);
        shows("totalAround invalidated: .*HighPrice was loaded", log);
        shows("weighOnTheWayUp invalidated: .*Heavy was loaded", log);
        shows("legsOf invalidated: .*Hen was loaded", log);
        shows("charge\\w* invalidated: .*DearAccount was loaded", log);
        shows("countUnderPrivateLock .* traps: ", log);
        shows("traps: .*call-site", log);
        that(count("::callSite \\(", log) < 10, "a call site that keeps changing is not compiled for each target");
    }

    static void testLongLoopsAreReplacedOnTheStack() throws Exception {
        String log = log("tiers.OnStackReplacementTest");
        for (String method : "carryLocals testNestedLoops testValuesOn overrunUnderLocks lambda.testThreads".split(" ")) {
            shows("full  tiers.OnStackReplacementTest::" + method + "\\S* @\\d+ \\(", log);
        }
        shows("testLoopThatTakesNewPathsLate @\\d+ .* traps: ", log);
    }

    static void testUnloadingTakesCodeWithIt() throws Exception {
        String log = log("tiers.UnloadingTest");
        shows("Plugin::applyAsInt freed: its class was unloaded", log);
        shows("UnloadingTest::advance invalidated: an object that it uses has died", log);
    }

    static void testFullCodeCacheEvictsAndGoesOnCompiling() throws Exception {
        String log = log("-XX:ReservedCodeCacheSize=64k tiers.Churn");
        equal(3L, count("reached 120000\n", log));
        shows("(?s)applyAsLong evicted: .*applyAsLong freed: it is out of use.*applyAsLong \\(", log);
        Child.run("-XX:ReservedCodeCacheSize=1k", WORKLOAD).exits(1).says("at least 64k");
    }
}
