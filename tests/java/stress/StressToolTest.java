// flags: -Dexample=@CMAKE_CURRENT_SOURCE_DIR@/../../examples/MissingFence.java
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package stress;

import static support.Check.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import support.Check;
import support.Child;
import support.Scratch;

/** tenure-stress finds, replays and shrinks each kind of failure. */
public final class StressToolTest {
    private static final String SUBJECTS = Subjects.class.getName();

    public static void main(String[] args) {
        Check.run(StressToolTest.class, args);
    }

    private static Child stress(String... arguments) throws Exception {
        ProcessBuilder builder = Child.command(arguments);
        builder.command().set(0, System.getProperty("java.home") + "/bin/tenure-stress");
        return Child.run(builder);
    }

    private static String replayCommand(Child report, String heading) {
        Matcher command = Pattern.compile(heading + ":\n +(.*-XX:ScheduleSeed=[0-9]+ .*)").matcher(report.stdout);
        that(command.find(), "there is a command in\n" + report.stdout);
        return command.group(1);
    }

    private static Child replay(Child report, String heading) throws Exception {
        return Child.run(Child.command().command("sh", "-c", replayCommand(report, heading)));
    }

    static void testLostUpdateIsFoundReplayedAndShrunk() throws Exception {
        Child report = stress("--", "-Dword=it's $two words", SUBJECTS, "lostUpdate").exits(1)
                .stdoutHas("fails: uncaught java.lang.AssertionError").stdoutHas("the subject's check has failed");
        matches("(?s).*choices? to [12]\\..*\\* +[0-9]+\\. \"(first|second)\" is switched out before it writes "
                + "stress.Subjects.count\n +at stress.Subjects.lambda.lostUpdate.[0-9]+\\(Subjects.java:[0-9]+\\).*",
                report.stdout);
        replay(report, "To replay it").exits(1).stderrHas("AssertionError");
        replay(report, "To replay just that").exits(1).stderrHas("AssertionError");
    }

    static void testEveryLostUpdateShrinksToTwoChoices() throws Exception {
        for (int first = 1000; first <= 8000; first += 1000) {
            Child report = stress("--first-seed", "" + first, "--", SUBJECTS, "lostUpdate").exits(1);
            matches("(?s).*choices? to [12]\\..*", report.stdout);
        }
    }

    static void testReplayHasTheSameWordsAndNoInput() throws Exception {
        String[] words = {"", "it's", "a  b", "$HOME `id` \\n", "*", "~", "\"#;&|<>!(){}", "tab\tstop"};
        List<String> arguments = new ArrayList<>(List.of("--no-shrink", "--", SUBJECTS, "echoesAndNeedsInput"));
        arguments.addAll(List.of(words));
        String command = replayCommand(stress(arguments.toArray(String[]::new)).exits(1), "To replay it");
        Child.run(Child.command().command("sh", "-c", "echo input | " + command)).exits(1)
                .stdoutIs(String.join("\n", words) + "\n");
    }

    static void testRightUsesOfParkAreNoLostWakeUps() throws Exception {
        stress("--runs", "100", "--", SUBJECTS, "parksRightly").exits(0);
    }

    static void testResultDoesNotDependOnTheNumberOfJobs() throws Exception {
        List<String> verdicts = new ArrayList<>();
        for (String jobs : List.of("1", "3")) {
            Child report = stress("--jobs", jobs, "--no-shrink", "--first-seed", "500", "--", SUBJECTS, "lostUpdate");
            verdicts.add(report.exits(1).stdoutHas("not shrunk").stdout.lines().findFirst().orElseThrow());
        }
        equal(verdicts.get(0), verdicts.get(1));
    }

    static void testCorrectProgramPassesItsRangeOfSeeds() throws Exception {
        stress("--runs", "150", "--first-seed", "1001", "--", SUBJECTS, "guardedUpdate").exits(0)
                .stdoutHas("No failure in 150 runs").stdoutHas("--first-seed 1151");
        stress("--time", "200ms", "--", SUBJECTS, "guardedUpdate").exits(0).stdoutHas("No failure");
    }

    static void testRaceInsideTheJdkShowsAsAnExitCode() throws Exception {
        Child report = stress("--", SUBJECTS, "sharedMap").exits(1).stdoutHas("fails: exit code 3")
                .stdoutHas("at java.util.HashMap.").stdoutHas("from stress.Subjects.lambda");
        replay(report, "To replay it").exits(3);
    }

    static void testSeedDecidesSpuriousWakeUpsAndNotify() throws Exception {
        stress("--", SUBJECTS, "waitWithoutLoop").exits(1).stdoutHas("\"first\" wakes up spuriously");
        stress("--", SUBJECTS, "notifiesInOrder").exits(1).stdoutHas("\"main\" notifies \"second\"");
    }

    static void testOtherKindsOfFailure() throws Exception {
        stress("--", SUBJECTS, "lockCycle").exits(1).stdoutHas("fails: deadlock").stdoutHas("no forced switch");
        stress("--timeout", "500ms", "--jobs", "1", "--", "-XX:-ExitOnUncaughtException", SUBJECTS, "neverEnds")
                .exits(1).stdoutHas("fails: time-out");
        Child.run(SUBJECTS, "threadDies").exits(0).stdoutIs("survived\n");
        replay(stress("--", SUBJECTS, "threadDies").exits(1), "To replay it").exits(1).stdoutIs("");
    }

    static void testOutsideInputIsNamed() throws Exception {
        stress("--no-shrink", "--jobs", "1", "--", "-Dfails=true", "-XX:ScheduleIOPatienceMillis=0", SUBJECTS,
                "sleepsBesideAccept").exits(1).stdoutHas("Outside input may spoil a replay:\n    the network");
    }

    static void testRunsDoNotShareFiles() throws Exception {
        String folder = "-Dfolder=" + Files.createDirectory(Scratch.path("files"));
        stress("--runs", "5", "--", folder, SUBJECTS, "makesFileFirst").exits(0);
        stress("--runs", "5", "--", "-Dfile=" + Scratch.file("ab", "ab"), SUBJECTS, "readsFileThroughout").exits(0);
    }

    static void testExampleNeedsItsFence() throws Exception {
        String classes = Scratch.path("example").toString();
        String source = System.getProperty("example");
        equal(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", classes, source));
        stress("--", "-cp", classes, "MissingFence").exits(1).stdoutHas("use after free").stdoutHas(" collection\n");
        stress("--runs", "40", "--", "-cp", classes, "MissingFence", "fenced").exits(0);
        Child.run("-XX:GCStressInterval=10", "-cp", classes, "MissingFence", "fenced").exits(0);
        eventually("GC stress exposes it too", () ->
                Child.run("-XX:GCStressInterval=10", "-cp", classes, "MissingFence").stderr.contains("after free"));
    }

    static void testMisuseIsExplained() throws Exception {
        stress().exits(2).stderrHas("after --");
        stress("-cp", "x", "Main").exits(2).stderrHas("after --");
        stress("--runs", "0", "--", "Main").exits(2).stderrHas("--runs takes a whole number");
        stress("--time", "soon", "--", "Main").exits(2).stderrHas("--time");
        stress("--", "-XX:ScheduleSeed=1", "Main").exits(2).stderrHas("--first-seed");
        stress("--", "-XX:+Nonsense", "Main").exits(2).stderrHas("Unrecognized VM option");
        stress("--", "NoSuchMain").exits(2).stderrHas("Could not find or load main class");
        Path future = Path.of(Scratch.file("future/Main.class", HexFormat.of().parseHex("cafebabe00000063")));
        stress("--", "-cp", future.getParent().toString(), "Main").exits(2).stderrHas("while loading main class");
    }
}
