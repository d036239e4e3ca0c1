package management;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.throwsExactly;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;
import jdk.internal.misc.Signal;
import support.Check;
import support.Child;

/** Signals: the thread dump, Java handlers, and those that the VM keeps for itself. */
public class SignalTest {
    public static void main(String[] names) {
        Check.run(SignalTest.class, names);
    }

    /** Holds a monitor until its standard input closes. */
    public static class Holder {
        public static synchronized void main(String[] args) throws IOException {
            System.out.println("ready");
            System.in.read();
        }
    }

    static void testQuitDumpsThreadsAndTheProgramCarriesOn() throws Exception {
        Process child = Child.command("-cp", System.getProperty("java.class.path"), Holder.class.getName()).start();
        BufferedReader output = new BufferedReader(new InputStreamReader(child.getInputStream()));
        equal("ready", output.readLine());
        equal(0, new ProcessBuilder("sh", "-c", "kill -QUIT " + child.pid()).start().waitFor());
        String dump = "";
        for (String line = ""; line != null && !line.startsWith("\"Finalizer\""); line = output.readLine()) {
            dump += line + "\n";
        }
        contains("\nFull thread dump ", dump);
        contains("\n\"main\" #1 prio=5 ", dump);
        contains("> (a java.lang.Class for management.SignalTest$Holder)\n", dump);
        child.getOutputStream().close();
        equal(0, child.waitFor());
    }

    static void testHandlerRunsAndCanBeReplaced() throws Exception {
        Signal signal = new Signal("USR1");
        CountDownLatch handled = new CountDownLatch(1);
        Signal.Handler handler = received -> handled.countDown();
        equal(Signal.Handler.SIG_DFL, Signal.handle(signal, handler));
        Signal.raise(signal);
        handled.await();
        equal(handler, Signal.handle(signal, Signal.Handler.SIG_DFL));
    }

    static void testUnknownAndReservedSignalsAreRefused() {
        throwsExactly(IllegalArgumentException.class, () -> new Signal("NONESUCH"));
        for (String name : new String[] {"SEGV", "QUIT", "KILL"}) {
            throwsExactly(IllegalArgumentException.class, () -> Signal.handle(new Signal(name), received -> {}));
        }
    }

    static void testWritingToAClosedPipeThrows() throws Exception {
        java.nio.channels.Pipe pipe = java.nio.channels.Pipe.open();
        pipe.source().close();
        throwsExactly(IOException.class, () -> pipe.sink().write(java.nio.ByteBuffer.allocate(1)));
    }
}
