// not-in: stress keep-dead-locals
package launcher;

import static support.Check.that;
import static support.Child.run;

import support.Check;
import support.Child;
import support.Scratch;

/** The options that java takes, and the places that they can come from. */
public class OptionsTest {
    static final String PROGRAM = Program.class.getName();

    public static void main(String[] args) {
        Check.run(OptionsTest.class, args);
    }

    static void testArgumentsReachMainUnchanged() throws Exception {
        run(PROGRAM, "echo", "", "a b", "-Xmx1", "@file").exits(0).stdoutIs("[echo, , a b, -Xmx1, @file]\n")
                .stderrIs("");
    }

    static void testProperties() throws Exception {
        run("-Da=1", "-Db", "-Dc=x=y z", "-Da=2", "-Djava.library.path=/mine", PROGRAM, "properties", "a", "b", "c",
                "d", "java.library.path")
                .stdoutIs("2\n\nx=y z\nnull\n/mine\n");
        run(PROGRAM, "properties", "sun.java.command", "java.vm.specification.version")
                .stdoutIs(PROGRAM + " properties sun.java.command java.vm.specification.version\n17\n");
        Check.contains("/usr/lib/x86_64-linux-gnu/jni", System.getProperty("java.library.path"));
    }

    static void testChildIsTheSameVirtualMachine() throws Exception {
        run(PROGRAM, "properties", "java.vm.name", "java.home")
                .stdoutIs(System.getProperty("java.vm.name") + "\n" + System.getProperty("java.home") + "\n");
    }

    static void testAssertions() throws Exception {
        String[][] cases = {{"-Dnone", "-Dnone", "false false"}, {"-ea", "-Dnone", "true false"},
                {"-esa", "-Dnone", "false true"},
            {"-ea:launcher...", "-da:java.lang...", "true false"},
            {"-enableassertions", "-da:" + PROGRAM, "false false"},
            {"-da:" + PROGRAM, "-ea:" + PROGRAM, "true false"}};
        for (String[] row : cases) {
            run(row[0], row[1], PROGRAM, "assertions").stdoutIs(row[2] + "\n");
        }
    }

    static void testArgumentFiles() throws Exception {
        String file = Scratch.file("arguments", "# comment\n-Da=\"x y\"\n" + PROGRAM + " properties\n");
        run("@" + file, "a").exits(0).stdoutIs("x y\n");
    }

    static void testEnvironmentComesBeforeTheCommandLine() throws Exception {
        ProcessBuilder command = Child.command("-Db=line", PROGRAM, "properties", "a", "b", "c");
        command.environment().put("JAVA_TOOL_OPTIONS", "-Da='x y'  -Db=tool");
        command.environment().put("JDK_JAVA_OPTIONS", "-Dc=launcher");
        run(command).stdoutIs("x y\nline\nlauncher\n").stderrHas("Picked up JAVA_TOOL_OPTIONS: -Da='x y'  -Db=tool\n");
    }

    static void testVersion() throws Exception {
        run("-version").exits(0).stdoutIs("").stderrHas("version \"" + System.getProperty("java.version") + "\"")
                .stderrHas(System.getProperty("java.vm.name"));
        run("--version").exits(0).stderrIs("").stdoutHas(System.getProperty("java.vm.name"));
    }

    static void testOptionsThatScriptsPass() throws Exception {
        for (String mode : new String[] {"-Xint", "-Xmixed", "-Xcomp"}) {
            run("-server", mode, "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-Xss2m",
                    PROGRAM, "echo")
                    .exits(0).stdoutIs("[echo]\n").stderrIs("");
        }
    }

    static void testHeapSizes() throws Exception {
        for (String limit : new String[] {"-Xmx64m", "-Xmx65536K", "-Xmx67108864"}) {
            long[] sizes = run("-Xmx1g", limit, "-Xms48m", "-Xmn8m", PROGRAM, "heap").exits(0).stdout.lines()
                    .mapToLong(Long::parseLong).toArray();
            that(sizes[0] > 56 << 20 && sizes[0] <= 64 << 20, "the last -Xmx sets the maximum");
            that(sizes[1] > 40 << 20 && sizes[1] <= sizes[0], "-Xms sets the initial size");
        }
    }

    static void testModuleOptions() throws Exception {
        run(PROGRAM, "open").stdoutIs("false\n");
        run("--add-opens", "java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED", PROGRAM,
                "open").stdoutIs("true\n");
        run("--add-exports", "java.base/sun.nio.ch=ALL-UNNAMED", PROGRAM, "exported").stdoutIs("true\n");
        run("--limit-modules", "java.base", PROGRAM, "has-module", "java.xml").stdoutIs("false\n");
        run("--limit-modules", "java.base", "--add-modules", "java.xml", PROGRAM, "has-module", "java.xml")
                .stdoutIs("true\n");
        run("--list-modules").exits(0).stdoutHas("java.base@17");
    }

    static void testOptionsFileStandsWhereItIsNamed() throws Exception {
        String file = Scratch.file("options", "-Da=file -Db=file\r\n\r\n-Dc='x y'");
        run("-Da=line", "-XX:VMOptionsFile=" + file, "-Db=line", PROGRAM, "properties", "a", "b", "c")
                .stdoutIs("file\nline\nx y\n");
        run("-XX:VMOptionsFile=" + Scratch.file("empty", ""), PROGRAM, "echo").exits(0);
    }

    static void testFlagsFileComesFirst() throws Exception {
        String file = Scratch.file("flags", "# it's a comment\n+PrintFlagsFinal\nNewRatio=3 SurvivorRatio=5\n");
        String table = run("-XX:NewRatio=7", "-XX:Flags=" + file, PROGRAM, "echo").exits(0).stdout;
        Check.matches("(?s).* NewRatio += 7 .*", table);
        Check.matches("(?s).* SurvivorRatio += 5 [^\n]*config file.*", table);
    }

    public static final class Boxes {
        public static void main(String[] args) {
            int shared = 0;
            for (int i = 0; i < 300_000; i++) {
                shared += Integer.valueOf(i % 3000) == Integer.valueOf(i % 3000) ? 1 : 0;
            }
            System.out.println(shared);
        }
    }

    static void testTheCacheOfBoxesCanGrow() throws Exception {
        run("-XX:AutoBoxCacheMax=2999", "-Xbatch", Boxes.class.getName()).exits(0).stdoutIs("300000\n").stderrIs("");
    }

    static void testHotSpotsOwnOptions() throws Exception {
        run("-XX:+HeapDumpOnOutOfMemoryError", "-XX:CompileCommand=quiet", "-XX:+UseG1GC", "-Xminf0.2", "-Xmaxf0.7",
                "-Djava.ext.dirs=", "-Xprof", "-Xfuture", "-XX:SuspendRetryCount=1", PROGRAM, "echo")
                .exits(0).stdoutIs("[echo]\n");
        run("-XX:+PrintGC", PROGRAM, "collect").stdoutHas("Pause Full (System.gc())");
        run("-XX:+ExitOnOutOfMemoryError", "-Xmx16m", PROGRAM, "exhaust").exits(3)
                .stdoutIs("Terminating due to java.lang.OutOfMemoryError: Java heap space\n");
    }
}
