// stress-interval: 500
package exceptions;

import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;
import static java.lang.StackWalker.Option.SHOW_REFLECT_FRAMES;
import static support.Check.equal;
import static support.Check.matches;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.StackWalker.StackFrame;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** The frames that traces and StackWalker report, and those that they leave out. */
public class StackTraceTest {
    @SuppressWarnings("serial")
    static class Custom extends IllegalStateException {
        @Override
        public synchronized Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    final Throwable made = new Custom();

    public static void main(String[] args) {
        Check.run(StackTraceTest.class, args);
    }

    static List<String> top(int count, StackTraceElement[] trace) {
        return Arrays.stream(trace).limit(count).map(StackTraceElement::getMethodName).toList();
    }

    static int here() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    static void testOnlyTheExceptionsOwnConstructorsAreSkipped() {
        Throwable made = new StackTraceTest().made;
        equal(List.of("<init>", "testOnlyTheExceptionsOwnConstructorsAreSkipped"), top(2, made.getStackTrace()));
        matches("exceptions.StackTraceTest.<init>\\(StackTraceTest.java:\\d+\\)", made.getStackTrace()[0].toString());
        equal(List.of("testOnlyTheExceptionsOwnConstructorsAreSkipped"),
                top(1, made.fillInStackTrace().getStackTrace()));
    }

    static void testImplicitExceptionsPointAtTheirInstruction() {
        int[] none = null;
        int line = here();
        try {
            int index = 1;
            index +=
                    none[index];
        } catch (NullPointerException e) {
            equal(line + 3, e.getStackTrace()[0].getLineNumber());
        }
    }

    static void testNativeAndJdkFrames() {
        Throwable thrown = throwsExactly(NullPointerException.class, () -> System.arraycopy(null, 0, null, 0, 0));
        equal("java.base/java.lang.System.arraycopy(Native Method)", thrown.getStackTrace()[0].toString());
        thrown = throwsExactly(NumberFormatException.class, () -> Integer.parseInt("x"));
        matches("java.base/java.lang.Integer.parseInt\\(Integer.java:\\d+\\)", thrown.getStackTrace()[1].toString());
        equal(List.of("invoke0", "invoke", "invoke", "invoke", "run", "main"),
                top(7, new Throwable().getStackTrace()).subList(1, 7));
    }

    static void testLambdaPlumbingIsHidden() {
        Supplier<Throwable> make = StackTraceTest::make;
        equal(List.of("make", "testLambdaPlumbingIsHidden"), top(2, make.get().getStackTrace()));
    }

    static Throwable make() {
        return new Throwable();
    }

    static class Initialising {
        static final Throwable MADE = new Throwable();
    }

    static void testInitialiserFrames() {
        equal(List.of("<clinit>", "testInitialiserFrames"), top(2, Initialising.MADE.getStackTrace()));
    }

    static void testUnorderedAndLargeLineNumbers() throws Throwable {
        Class<?> probe = new ClassBuilder("class Probe").with(writer -> writer.visitSource("Odd.kt", null))
                .method("static run()V", code -> {
            Label[] starts = {new Label(), new Label(), new Label()};
            int[][] instructions = {{Opcodes.NOP}, {Opcodes.ACONST_NULL, Opcodes.ARRAYLENGTH}, {Opcodes.RETURN}};
            for (int i = 0; i < starts.length; i++) {
                code.visitLabel(starts[i]);
                Arrays.stream(instructions[i]).forEach(code::visitInsn);
            }
            code.visitLineNumber(3, starts[2]);
            code.visitLineNumber(65535, starts[1]);
            code.visitLineNumber(9, starts[0]);
            code.visitMaxs(0, 0);
        }).load();
        equal("throwaway//Probe.run(Odd.kt:65535)",
                throwsExactly(NullPointerException.class, () -> Loader.call(probe, "run"))
                .getStackTrace()[0].toString());
    }

    static volatile boolean released;

    static void parkUntilReleased() {
        while (!released) {
            LockSupport.park();
        }
    }

    static void testOtherThreads() throws Exception {
        Thread parked = Threads.start(StackTraceTest::parkUntilReleased);
        Threads.awaitState(parked, Thread.State.WAITING);
        equal(List.of("park", "park", "parkUntilReleased"), top(3, parked.getStackTrace()));
        equal(parked.getStackTrace(), Thread.getAllStackTraces().get(parked));
        released = true;
        LockSupport.unpark(parked);
        parked.join();
        equal(0, parked.getStackTrace().length);
        equal(List.of("getStackTrace", "testOtherThreads"), top(2, Thread.currentThread().getStackTrace()));
    }

    static <T> T nest(int levels, Callable<T> innermost) throws Exception {
        return levels == 1 ? innermost.call() : nest(levels - 1, innermost);
    }

    static void testWalkerFetchesManyBatches() throws Exception {
        equal(3000L, nest(3000, () -> StackWalker.getInstance().walk(frames -> frames.filter(frame -> {
            if (frame.getMethodName().startsWith("lambda")) {
                System.gc();
            }
            return frame.getMethodName().equals("nest");
        }).count())));
    }

    static void testWalkerDescribesAFrame() {
        StackWalker walker = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);
        StackFrame frame = walker.walk(frames -> frames.findFirst()).orElseThrow();
        equal(here() - 1, frame.getLineNumber());
        same(StackTraceTest.class, frame.getDeclaringClass());
        equal(List.of("testWalkerDescribesAFrame", "()V", "StackTraceTest.java", 13, false),
                List.of(frame.getMethodName(), frame.getDescriptor(), frame.getFileName(), frame.getByteCodeIndex(),
                frame.isNativeMethod()));
    }

    static long depth(StackWalker walker) throws Exception {
        return nest(1, () -> walker.walk(frames -> frames.count()));
    }

    static void testWalkerOptions() throws Exception {
        same(Check.class, StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass());
        equal(6L, depth(StackWalker.getInstance()));
        equal(10L, depth(StackWalker.getInstance(SHOW_REFLECT_FRAMES)));
        that(depth(StackWalker.getInstance(SHOW_HIDDEN_FRAMES)) > 10, "the lambda's class has a frame");
    }
}
