// flags: -Xss512k
package exceptions;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import support.Check;
import support.Child;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** StackOverflowError can be caught wherever it strikes, and leaves the thread fit to go on. */
public class StackOverflowTest {
    static int depth;

    public static void main(String[] args) {
        Check.run(StackOverflowTest.class, args);
    }

    static void forever() {
        forever();
    }

    static void count() {
        depth++;
        count();
    }

    static void testMethodThatOnlyCallsItself() {
        for (int i = 0; i < 30; i++) {
            StackTraceElement[] trace = throwsExactly(StackOverflowError.class, null, StackOverflowTest::forever)
                    .getStackTrace();
            equal(1024, trace.length);
            equal("forever", trace[0].getMethodName());
        }
    }

    synchronized void locked(Object inner) {
        synchronized (inner) {
            locked(inner);
        }
    }

    static void testMonitorsAreReleased() throws Exception {
        StackOverflowTest outer = new StackOverflowTest();
        Object inner = new Object();
        throwsExactly(StackOverflowError.class, () -> outer.locked(inner));
        that(!Thread.holdsLock(outer) && !Thread.holdsLock(inner), "both monitors are free");
        Threads.start(() -> throwsExactly(StackOverflowError.class, () -> outer.locked(inner))).join();
    }

    static class Overflowing {
        static { forever(); }
    }

    static void testInAStaticInitialiser() {
        throwsExactly(StackOverflowError.class, () -> new Overflowing());
        throwsExactly(NoClassDefFoundError.class, () -> new Overflowing());
    }

    static void testInAChainOfInitialisers() throws Throwable {
        Loader loader = new Loader();
        for (int i = 0; i < 1500; i++) {
            String next = i < 1499 ? "getstatic C" + (i + 1) + ".f I" : "iconst_1";
            loader.define(null, new ClassBuilder(49, "class C" + i).field("static f I")
                    .method("static <clinit>()V",
                    next + "; invokestatic exceptions/StackOverflowTest.overflow(I)V; return").bytes());
        }
        throwsExactly(StackOverflowError.class, () -> Class.forName("C0", true, loader));
    }

    /** Ends the chain above in the same way on a VM whose stack holds all of it. */
    public static void overflow(int unused) {
        forever();
    }

    static void reflectively() throws Throwable {
        try {
            StackOverflowTest.class.getDeclaredMethod("reflectively").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void testThroughReflection() throws Exception {
        throwsExactly(StackOverflowError.class, StackOverflowTest::reflectively);
    }

    static void throughHandle(MethodHandle self) throws Throwable {
        self.invokeExact(self);
    }

    static void testThroughMethodHandles() throws Exception {
        MethodHandle self = MethodHandles.lookup().findStatic(StackOverflowTest.class, "throughHandle",
                MethodType.methodType(void.class, MethodHandle.class));
        throwsExactly(StackOverflowError.class, () -> throughHandle(self));
    }

    static void testThroughAClassLoader() {
        ClassLoader recursive = new ClassLoader() {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return Class.forName("C" + ++depth, false, this);
            }
        };
        throwsExactly(StackOverflowError.class, () -> recursive.loadClass("C"));
    }

    /** Each frame, from the deepest up, tries the action until one has room for it. */
    static void atTheBrink(Check.Action action) throws Throwable {
        try {
            atTheBrink(action);
        } catch (StackOverflowError e) {
            action.run();
        }
    }

    static void testWorkAtTheBrink() throws Throwable {
        Object[] made = new Object[2];
        Check.Action work = () -> {
            made[0] = new StringBuilder().append(12345).reverse().toString().intern();
            made[1] = new int[2][2].clone();
            System.gc();
        };
        work.run();
        made[0] = null;
        atTheBrink(work);
        same("54321", made[0]);
    }

    static void testLargeFrames() {
        ClassBuilder large = new ClassBuilder("class Large")
                .method("static run()V", "iconst_0; istore 20000; invokestatic Large.run()V; return");
        throwsExactly(StackOverflowError.class, () -> Loader.call(large.load(), "run"));
    }

    static int depthWith(long stackBytes) throws InterruptedException {
        depth = 0;
        Threads.start(stackBytes, () -> throwsExactly(StackOverflowError.class, StackOverflowTest::count)).join();
        return depth;
    }

    static void testThreadStackSizeIsHonoured() throws Exception {
        int tiny = depthWith(1);
        that(tiny > 50, "a tiny request is raised to something usable");
        that(depthWith(16 << 20) > 10 * depthWith(256 << 10), "a larger stack goes deeper");
    }

    static class Uncaught {
        public static void main(String[] args) {
            forever();
        }
    }

    static void testUncaughtWithASmallStack() throws Exception {
        Child.run("-Xss256k", Uncaught.class.getName()).exits(1)
                .stderrHas("Exception in thread \"main\" java.lang.StackOverflowError\n\tat "
                + "exceptions.StackOverflowTest.forever(");
    }
}
