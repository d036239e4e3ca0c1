// flags: -Dnative.agent=@TEST_NATIVE_AGENT@
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package agents;

import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import support.Check;
import support.Child;

/** What Tenure does not support fails with a message that names it. */
public final class UnsupportedTest {
    public static final class Linking {
        public static void main(String[] args) throws ReflectiveOperationException {
            Class.forName("jdk.incubator.foreign.CLinker").getMethod("getInstance").invoke(null);
            Class.forName("jdk.incubator.foreign.CLinker").getMethod("allocateMemory", long.class).invoke(null, 8L);
        }
    }

    public static void main(String[] args) {
        Check.run(UnsupportedTest.class, args);
    }

    static void testTheDebuggerIsRefused() throws Exception {
        Child.run("-agentlib:jdwp=help", "-version").exits(1).says("does not support JDWP");
        Child.run("-Xrunjdwp:help", "-version").exits(1).says("does not support JDWP");
    }

    static void testOtherCapabilitiesAreNotAvailable() throws Exception {
        Child.run("-agentpath:" + System.getProperty("native.agent") + "=debug", "-version").exits(0)
                .stdoutHas("breakpoints: 98\n");
    }

    static void testTheFlightRecorderIsRefusedAndEventsAreOff() throws Exception {
        Child.run("-XX:StartFlightRecording=duration=1s", "-version").exits(1).says("does not support JFR");
        Check.that(!FlightRecorder.isAvailable(), "the recorder is not available");
        Check.contains("Flight Recorder",
                Check.throwsExactly(IllegalStateException.class, Recording::new).getMessage());
        Event event = new Event() { };
        event.commit();
        Check.that(!event.isEnabled(), "a library's event does nothing");
    }

    static void testForeignCallsAreRefused() throws Exception {
        Child.run("--add-modules=jdk.incubator.foreign", "--enable-native-access=ALL-UNNAMED", Linking.class.getName())
                .exits(1).says("does not support the foreign calls of jdk.incubator.foreign");
    }
}
