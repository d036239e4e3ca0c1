package agents;

import java.lang.instrument.Instrumentation;

/** The agent of these tests. Its jar holds only a manifest, since the class is on the class path. */
public final class Agent {
    static volatile Instrumentation instrumentation;
    static volatile String arguments;

    private Agent() {}

    public static void premain(String given, Instrumentation offered) {
        arguments = "premain " + given;
        instrumentation = offered;
    }

    public static void agentmain(String given, Instrumentation offered) {
        arguments = "agentmain " + given;
        instrumentation = offered;
    }
}
