// flags: -Xbatch
package tiers;

import static support.Check.equal;

import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;
import support.Check;
import support.Loader;
import support.Threads;

/** Compiled code and profiles neither keep a class loaded nor go on using it afterwards. */
public class UnloadingTest {
    static final int CALLS = 2000;

    public static void main(String[] args) {
        Check.run(UnloadingTest.class, args);
    }

    public abstract static class Step implements IntUnaryOperator {
        public abstract int stride();
    }

    public static class Plugin extends Step {
        static final int[] STRIDE = {Integer.getInteger("tiers.stride")};

        @Override
        public int stride() {
            return STRIDE[0];
        }

        @Override
        public int applyAsInt(int value) {
            return value + stride();
        }
    }

    static synchronized Step load(int stride) throws Exception {
        System.setProperty("tiers.stride", Integer.toString(stride));
        return (Step) Loader.copyOf(Plugin.class).getConstructor().newInstance();
    }

    static int advance(Step step, int value) {
        return ((IntUnaryOperator) step).applyAsInt(value) + step.stride();
    }

    static WeakReference<Object> useOnce(int stride) throws Exception {
        Step step = load(stride);
        int value = 0;
        for (int i = 0; i < CALLS; i++) {
            value = advance(step, value);
        }
        equal(2 * CALLS * stride, value);
        return new WeakReference<>(step.getClass());
    }

    /** Each new class is likely to get the address of the last. */
    static void testInlinedClassIsUnloaded() throws Exception {
        for (int stride = 1; stride <= 10; stride++) {
            WeakReference<Object> plugin = useOnce(stride);
            Check.eventually("the class is unloaded", () -> {
                System.gc();
                return plugin.refersTo(null);
            });
        }
    }

    static void testUnloadingWhileOthersRunAndCompile() throws Exception {
        Threads.inParallel(3, index -> {
            for (int stride = 1; stride <= 20; stride++) {
                useOnce(100 * index + stride);
                if (stride % 3 == index) {
                    System.gc();
                }
            }
        });
    }
}
