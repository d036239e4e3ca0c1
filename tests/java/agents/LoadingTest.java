// flags: -Djava.agent=@TEST_AGENT@ -Dnative.agent=@TEST_NATIVE_AGENT@
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package agents;

import java.nio.file.Path;
import java.util.Map;
import support.Check;
import support.Child;
import support.Loader;
import support.Scratch;

/** The ways in which agents are loaded, and what a native one is told. */
public final class LoadingTest {
    private static final String NATIVE_AGENT = System.getProperty("native.agent");
    private static final String PROGRAM = Program.class.getName();
    private static final String LIFE = """
            steps without the capability: 99
            start in phase 6
            init in phase 4
            the thread is one: 1
            tags without the capability: 99
            a thread as a class: 21
            main after null
            death in phase 4
            unloaded 0
            """;

    public static final class Program {
        public static void main(String[] args) {
            System.out.println("main after " + Agent.arguments);
            if (args.length > 0) {
                System.exit(3);
            }
        }
    }

    public static void main(String[] args) {
        Check.run(LoadingTest.class, args);
    }

    static void testANativeAgentSeesEachPhase() throws Exception {
        Child.run("-agentpath:" + NATIVE_AGENT + "=a=b,c", PROGRAM).exits(0).stdoutIs("a=b,c 1\n" + LIFE);
        ProcessBuilder byName = Child.command("-agentlib:testagent", PROGRAM, "exit");
        byName.environment().put("LD_LIBRARY_PATH", Path.of(NATIVE_AGENT).getParent().toString());
        Child.run(byName).exits(3).stdoutIs("no options 1\n" + LIFE);
    }

    static void testAnAgentThatCannotStartStopsTheVm() throws Exception {
        Child.run("-agentpath:" + NATIVE_AGENT + "=fail", PROGRAM).exits(1).says("agent library failed to init");
        Child.run("-agentlib:absent", PROGRAM).exits(1).says("Could not find agent library absent");
        Child.run("-agentlib:zip", PROGRAM).exits(1).says("Could not find Agent_OnLoad");
        Child.run("-javaagent:" + Scratch.path("absent.jar"), PROGRAM).exits(1).says("absent.jar");
    }

    static void testAJavaAgentComesFromTheEnvironment() throws Exception {
        ProcessBuilder command = Child.command("--limit-modules=java.base", PROGRAM);
        command.environment().put("JAVA_TOOL_OPTIONS", "-javaagent:" + System.getProperty("java.agent") + "=x");
        Child.run(command).exits(0).stdoutIs("main after premain x\n");
    }

    static void testAnExecutableJarStartsItsOwnAgent() throws Exception {
        String jar = Scratch.jar("own.jar", "Main-Class: " + PROGRAM + "\nLauncher-Agent-Class: agents.Agent\n",
                Map.of("agents/Agent.class", Loader.bytesOf(Agent.class),
                        "agents/LoadingTest$Program.class", Loader.bytesOf(Program.class)));
        Child.run("-jar", jar).exits(0).stdoutIs("main after agentmain \n");
    }

    static void testManagementPropertiesStartTheJmxAgent() throws Exception {
        String settings = "-Dcom.sun.management.config.file=" + Scratch.path("absent.properties");
        Child.run(settings, PROGRAM).exits(1).says("Config file not found");
        Child.run(settings, "-XX:-ManagementServer", PROGRAM).exits(0);
    }
}
