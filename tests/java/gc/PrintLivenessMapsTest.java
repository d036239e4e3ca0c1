// tenure-only
// not-in: stress keep-dead-locals
package gc;

import java.util.List;
import support.Check;
import support.Child;

/** -XX:+PrintLivenessMaps names the roots at each PC, and -XX:LivenessMapsFilter chooses the methods. */
public class PrintLivenessMapsTest {
    private static final String PREFIX = "Liveness maps of ";
    private static final String SUBJECT = Subject.class.getName();

    static class Subject {
        public static void main(String[] args) {
            shown("early", "late");
        }

        static Object same(Object value) {
            return value;
        }

        static boolean shown(Object early, Object late) {
            return same(early) == same(late);
        }

        static void neverCalled() {}
    }

    public static void main(String[] args) {
        Check.run(PrintLivenessMapsTest.class, args);
    }

    private static String printed(String option, String filter) throws Exception {
        return Child.run("-XX:+PrintLivenessMaps", option, filter, SUBJECT).exits(0).stdout;
    }

    private static List<String> methodsIn(String output) {
        return output.lines().filter(line -> line.startsWith(PREFIX))
                .map(line -> line.substring(PREFIX.length(), line.indexOf('('))).sorted().toList();
    }

    static void testMapsNameVariablesAndOperandsInEveryMode() throws Exception {
        for (String mode : List.of("-Xint", "-Xmixed")) {
            Check.equal(PREFIX + SUBJECT + """
                    .shown(Ljava/lang/Object;Ljava/lang/Object;)Z: 2 locals, 2 operand slots
                      pc    1  line   24  invokestatic     roots {early, late}  during the call {late}
                      pc    5  line   24  invokestatic     roots {late, stack0}  during the call {stack0}
                    """, printed(mode, "-XX:LivenessMapsFilter=*.shown"), mode);
        }
    }

    static void testKeptDeadLocalsAreShown() throws Exception {
        Check.contains("roots {early, late, stack0}  during the call {early, late, stack0}",
                printed("-XX:+KeepDeadLocals", "-XX:LivenessMapsFilter=*.shown"));
    }

    static void testByDefaultOnlyTheProgramsRunningMethodsAreShown() throws Exception {
        Check.equal(List.of(SUBJECT + ".main", SUBJECT + ".same", SUBJECT + ".shown"),
                methodsIn(Child.run("-XX:+PrintLivenessMaps", SUBJECT).exits(0).stdout), "methods");
    }

    static void testTheFilterReachesIntoTheJdk() throws Exception {
        Check.equal(List.of("java.lang.System.initPhase1", "java.lang.System.initPhase3"),
                methodsIn(printed("-Xint", "-XX:LivenessMapsFilter=java.lang.System.initPhase[13]")), "methods");
    }

    static void testTheFilterAlonePrintsNothing() throws Exception {
        Child.run("-XX:LivenessMapsFilter=*", SUBJECT).exits(0).stdoutIs("");
    }
}
