package kernels;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

/** Calls through constant and adapted method handles, and field accesses through a var handle. */
public final class Handles extends Kernel {
    private static final MethodHandle MIX;
    private static final VarHandle TOTAL;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MIX = lookup.findStatic(Handles.class, "mix", MethodType.methodType(int.class, int.class, int.class));
            TOTAL = lookup.findVarHandle(Handles.class, "total", long.class);
        } catch (ReflectiveOperationException failure) {
            throw new ExceptionInInitializerError(failure);
        }
    }

    private final MethodHandle adapted =
        MethodHandles.filterArguments(MIX, 1, MethodHandles.insertArguments(MIX, 0, 17));
    private long total;

    private static int mix(int a, int b) {
        return next(a) ^ b;
    }

    @Override
    long round(int seed) throws Throwable {
        for (int i = 0; i < 5000; i++) {
            long value = (int) MIX.invokeExact(seed, i) + (int) adapted.invokeExact(i, seed);
            TOTAL.setRelease(this, (long) TOTAL.getAcquire(this) + value);
        }
        return total;
    }

    public static void main(String[] args) throws Throwable {
        new Handles().run(args);
    }
}
