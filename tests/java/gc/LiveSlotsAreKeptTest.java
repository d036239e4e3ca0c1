// flags: -Xmx256m
// stress-interval: 200
package gc;

import static support.Check.equal;
import static support.Check.that;

import java.lang.ref.Reference;
import java.util.List;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** Slots that are live in ways that are easy to overlook, and slots that only look like references. */
public class LiveSlotsAreKeptTest {
    public static void main(String[] args) {
        Check.run(LiveSlotsAreKeptTest.class, args);
    }

    static void collectAndThrow() {
        that(!Probe.isFreed(), "kept for the handler");
        throw new IllegalStateException();
    }

    static void testReadOnlyByACatchBlock() {
        byte[] array = Probe.allocate();
        try {
            collectAndThrow();
        } catch (IllegalStateException expected) {
            equal(64 << 20, array.length);
        }
    }

    static byte[] replacement() {
        collectAndThrow();
        return null;
    }

    static void testOldValueOfADestinationIsReadByTheHandler() {
        byte[] array = Probe.allocate();
        try {
            array = replacement();
        } catch (IllegalStateException expected) {
            equal(64 << 20, array.length);
        }
    }

    static void testReadOnlyByTheHandlerOfALaterImplicitException() {
        byte[] array = Probe.allocate();
        try {
            int zero = Probe.isFreed() ? 1 : 0;
            Check.fail("freed too early: " + 1 / zero);
        } catch (ArithmeticException expected) {
            equal(64 << 20, array.length);
        }
    }

    static void testReachabilityFence() {
        byte[] array = Probe.allocate();
        that(!Probe.isFreed(), "kept until the fence");
        Reference.reachabilityFence(array);
    }

    static final class Owner {
        final byte[] array = Probe.allocate();

        synchronized boolean isFreed() {
            return Probe.isFreed();
        }
    }

    static void testHeldMonitor() {
        that(!new Owner().isFreed(), "kept by a synchronized method");
        synchronized (Probe.allocate()) {
            that(!Probe.isFreed(), "kept by a synchronized block");
        }
    }

    static void testReadOnlyInTheNextIteration() {
        byte[] array = Probe.allocate();
        for (int i = 0; i < 2; i++) {
            if (i == 1) {
                equal(64 << 20, array.length);
                break;
            }
            that(!Probe.isFreed(), "kept round the loop");
        }
    }

    static void testOnlyOnTheOperandStack() {
        equal(false, List.of(Probe.allocate(), Probe.isFreed()).get(1));
    }

    static Object run(String code, int argument) throws Throwable {
        String expanded = code.replace("COLLECT", "invokestatic java/lang/System.gc()V");
        return Loader.call(new ClassBuilder("class Frames").method("static run(I)I", expanded).load(), "run", argument);
    }

    static void testSlotTurnsIntoAnIntInsideTryAndTheHandlerCollects() throws Throwable {
        String code = """
                catch try handler handler
                iconst_1; newarray int; astore 1
                try: iconst_1; iload 0; idiv; pop; ldc 305419897; istore 1; aconst_null; athrow
                handler: pop; COLLECT; iload 0; ireturn""";
        equal(0, run(code, 0));
        equal(1, run(code, 1));
    }

    static void testSlotIsAReferenceOnOnlyOnePath() throws Throwable {
        String code = "ldc 305419897; istore 1; iload 0; ifeq join; iconst_1; newarray int; "
                + "astore 1; join: COLLECT; iload 0; ireturn";
        equal(0, run(code, 0));
        equal(1, run(code, 1));
    }

    static void testLongOverwritesAReference() throws Throwable {
        equal(-7, run("ldc 'a; astore 1; ldc 'b; astore 2; ldc -7L; lstore 1; COLLECT; lload 1; l2i; ireturn", 0));
    }

    static void testObjectBeforeItsConstructorRuns() throws Throwable {
        equal(5, run("""
                new java/lang/StringBuilder; dup; astore 1; COLLECT; iload 0
                invokespecial java/lang/StringBuilder.<init>(I)V
                COLLECT; aload 1; invokevirtual java/lang/StringBuilder.capacity()I; ireturn""", 5));
    }
}
