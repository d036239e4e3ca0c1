// full
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package stress;

import static support.Check.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import support.Check;
import support.Child;
import support.Scratch;

/** -XX:ScheduleSeed: repeatable runs, virtual time, deadlock reports and real I/O. */
public final class SeededRunTest {
    private static final String SUBJECTS = Subjects.class.getName();

    public static void main(String[] args) {
        Check.run(SeededRunTest.class, args);
    }

    private static Child run(long seed, String subject) throws Exception {
        return Child.run("-Xmx16m", "-XX:ScheduleSeed=" + seed, SUBJECTS, subject);
    }

    static void testSameSeedGivesSameRunAndOthersDifferInEverything() throws Exception {
        Set<String> seen = new HashSet<>();
        for (long seed : new long[] {0, 1, 2, 3, 4, 5, 1_000_000_001, Long.MAX_VALUE}) {
            String output = run(seed, "everything").exits(0).stdout;
            run(seed, "everything").stdoutIs(output);
            String[] lines = output.split("\n");
            for (int i = 0; i < lines.length; i++) {
                seen.add(i + ":" + lines[i]);
            }
        }
        for (int line = 0; line < 6; line++) {
            String prefix = line + ":";
            that(seen.stream().filter(each -> each.startsWith(prefix)).count() > 1, "the seed decides line " + line);
        }
    }

    static void testEnvironmentAndLoggingChangeNothing() throws Exception {
        String output = run(7, "everything").stdout;
        ProcessBuilder command = Child.command("-Xmx16m", "-XX:ScheduleSeed=7", "-Xlog:gc*:file=" + Scratch.path("gc"),
                "-XX:ScheduleLog=" + Scratch.path("log"), SUBJECTS, "everything");
        command.environment().put("PADDING", "x".repeat(5000));
        Child.run(command).stdoutIs(output);
    }

    static void testSurroundingsDoNotShiftACollectionOrAName() throws Exception {
        ProcessBuilder command = Child.command("-Xmx16m", "-XX:ScheduleSeed=1", "-XX:ScheduleChoices=", SUBJECTS,
                "countsBytesToACollection");
        String output = Child.run(command).exits(0).stdout;
        command.command().add(1, "-Dsun.stdout.encoding=ISO-8859-1"); // a terminal sets it
        command.environment().put("PADDING", "x".repeat(500));
        Child.run(command).stdoutIs(output);
    }

    static void testSeedDecidesSecureRandoms() throws Exception {
        String output = run(1, "secureRandoms").exits(0).stdout;
        Child.run("-XX:ScheduleSeed=1", "-XX:-UseIntrinsics", SUBJECTS, "secureRandoms").stdoutIs(output);
        String others = run(2, "secureRandoms").stdout + Child.run(SUBJECTS, "secureRandoms").stdout
                + Child.run(SUBJECTS, "secureRandoms").stdout;
        equal(4 * 9L, (output + others).lines().distinct().count(), "values of another seed, or of none, that differ");
    }

    static void testLoggedChoicesRepeatTheRun() throws Exception {
        Path log = Scratch.path("choices");
        for (int seed = 1; seed <= 4; seed++) {
            String seedOption = "-XX:ScheduleSeed=" + seed;
            String output = Child.run("-Xmx16m", seedOption, "-XX:ScheduleLog=" + log, SUBJECTS, "everything").stdout;
            List<String> lines = Files.readAllLines(log);
            String choices = lines.stream().filter(line -> line.startsWith("choice\t")).map(line -> line.substring(7))
                    .collect(Collectors.joining(","));
            Child.run("-Xmx16m", seedOption, "-XX:ScheduleLog=" + log, "-XX:ScheduleChoices=" + choices, SUBJECTS,
                    "everything").stdoutIs(output);
            equal(lines, Files.readAllLines(log));
        }
    }

    static void testEmptyListMakesNoChoices() throws Exception {
        Path log = Scratch.path("usual");
        Child.run("-Xmx16m", "-XX:ScheduleSeed=1", "-XX:ScheduleLog=" + log, "-XX:ScheduleChoices=", SUBJECTS,
                "everything").exits(0);
        that(!Files.readString(log).contains("choice\t"), "the log has no choice");
    }

    static void testHoursOfWaitingTakeNoTime() throws Exception {
        Child.run("-XX:ScheduleSeed=1", "-XX:ScheduleChoices=", SUBJECTS, "longWaits").exits(0).stdoutIs("3 hours\n");
    }

    static void testTimeDoesNotJumpWhileAThreadCanRun() throws Exception {
        run(1, "workOutlastsNoTimeOut").exits(0).stdoutIs("3000000\n");
    }

    static void testSpinLoopsMakeProgress() throws Exception {
        for (int seed = 1; seed <= 3; seed++) {
            run(seed, "spins").exits(0).stdoutIs("done\n");
        }
    }

    static void testMonitorCycleEndsTheRunThoughAnotherThreadIsBusy() throws Exception {
        run(1, "monitorCycle").exits(1).stderrHas("-XX:ScheduleSeed=1: threads wait for one another in a cycle")
                .stderrHas("\"first\" waits to lock a java.lang.StringBuilder, held by \"second\"")
                .stderrHas("\"second\" waits to lock a java.lang.Object, held by \"first\"")
                .stderrHas("\tat stress.Subjects.nest(Subjects.java:").stderrHas("\t- locked <");
    }

    static void testLockCycleIsReported() throws Exception {
        run(1, "lockCycle").exits(1).stderrHas("in a cycle").stderrHas("NonfairSync, held by \"second\"")
                .stderrHas("Locked ownable synchronizers:");
    }

    static void testInitializerCycleIsReported() throws Exception {
        run(1, "initializerCycle").exits(1).stderrHas("in a cycle")
                .stderrHas("\"first\" waits for the initialisation of stress.Subjects$Hen, begun by \"second\"");
    }

    static void testCycleThatAThirdThreadBreaksIsNoDeadlock() throws Exception {
        run(1, "brokenCycles").exits(0);
    }

    static void testTimeOutsOfFinalizersAndQueuePollersCount() throws Exception {
        run(1, "waitsForBackgroundTimeOuts").exits(0);
    }

    static void testAgentsThreadsRun() throws Exception {
        String agent = Scratch.jar("agent.jar", "Premain-Class: " + SUBJECTS, Map.of());
        Child.run("-XX:ScheduleSeed=1", "-javaagent:" + agent, SUBJECTS, "guardedUpdate").exits(0)
                .stdoutIs("the agent's thread ran\n");
    }

    static void testNoSpuriousWakeUpRescuesALostOne() throws Exception {
        String complaint = "went on only because of a spurious wake-up";
        List<Integer> spurious = new ArrayList<>();
        for (int seed = 1; seed <= 30; seed++) {
            Child child = run(seed, "lostWakeUp").exits(1).stderrHas("\"first\"").stderrHas("java.lang.Object.wait");
            if (child.stderr.contains(complaint)) {
                spurious.add(seed);
            }
        }
        that(!spurious.isEmpty() && spurious.size() < 30, "some seeds wake it spuriously");
        for (String variant : List.of("-Dexits=true", "-Ddaemon=true")) {
            Child.run("-Xmx16m", "-XX:ScheduleSeed=" + spurious.get(0), variant, SUBJECTS, "lostWakeUp").exits(1)
                    .stderrHas(complaint);
        }
    }

    static void testLostWakeUpIsFoundBesideATimer() throws Exception {
        run(1, "lostWakeUpBesideTimer").exits(1).stderrHas("only daemons have run").stderrHas("\"main\" is parked on");
    }

    static void testLoopbackConversationIsRepeatable() throws Exception {
        for (int seed = 1; seed <= 2; seed++) {
            String output = run(seed, "loopback").exits(0).stdout;
            matches("[cs]{10} timed out\n", output);
            run(seed, "loopback").stdoutIs(output);
        }
    }

    static void testThreadBlockedInAcceptStallsNobody() throws Exception {
        Child.run("-XX:ScheduleSeed=1", "-XX:ScheduleIOPatienceMillis=50", SUBJECTS, "sleepsBesideAccept").exits(0)
                .stdoutIs("awake\n");
    }

    static void testBadOptionsAreRefused() throws Exception {
        Child.run("-XX:ScheduleSeed=x", "-version").exits(1).says("takes a whole number");
        Child.run("-XX:ScheduleLog=log", "-version").exits(1).says("need -XX:ScheduleSeed=N");
        Child.run("-XX:ScheduleSeed=1", "-XX:+ChaosScheduling", "-version").exits(1).says("give only one");
        Child.run("-XX:ScheduleSeed=1", "-XX:ScheduleChoices=12", "-version").exits(1).says("KEY:VALUE");
        Child.run("-XX:ScheduleSeed=1", "-XX:ScheduleLog=" + Scratch.path("no/log"), "-version").exits(1)
                .says("No such file");
    }
}
