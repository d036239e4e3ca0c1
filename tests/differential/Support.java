package differential;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.Random;

/** What generated programs call: their inputs, their clock, and the checksum of all that they observe. */
public final class Support {
    public interface Digestible {
        long digest();
    }

    /** Has no stack trace, so it is cheap enough to throw on every call. */
    @SuppressWarnings("serial")
    public static final class Failure extends RuntimeException implements Digestible {
        private final int code;

        public Failure(int code) {
            super(null, null, false, false);
            this.code = code;
        }

        @Override
        public long digest() {
            return code;
        }
    }

    private static final double[] CORNERS = {0.0, -0.0, 1, -1, 0.5, -0.5, 2, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 0x1p31, -0x1p31,
        0x1p31 - 0.5, -0x1p31 - 1, 0x1p63, -0x1p63, 0x1p24 + 1, 0x1p52 + 1, 0.49999999999999994, 2.5};
    private static final int POOL_SIZE = 1024;
    private static final long[] longs = new long[POOL_SIZE];
    private static final double[] doubles = new double[POOL_SIZE];

    /** Counts a program's steps. Rare and late paths test it. */
    public static int tick;
    static long checksum;
    static Object garbage;
    private static int cursor, waitsLeft;
    private static MethodHandle disturbance;

    private Support() {}

    static void start(Runner.Program program, long seed) throws ReflectiveOperationException {
        disturbance = MethodHandles.lookup().bind(program, "disturb", MethodType.methodType(void.class));
        waitsLeft = 3;
        Random random = new Random(seed);
        for (int i = 0; i < POOL_SIZE; i++) {
            longs[i] = longFrom(random.nextLong());
            doubles[i] = doubleFrom(random.nextLong());
        }
        tick = cursor = 0;
        checksum = 0;
    }

    /** Maps random bits to a value that is often small, or next to a limit of some width. */
    static long longFrom(long bits) {
        int shift = (bits & 8) == 0 ? (8 << (bits >> 4 & 3)) - 1 : (int) (bits >> 8 & 63);
        return switch ((int) bits & 3) {
            case 0 -> bits >> 61;
            case 1 -> (((bits & 4) == 0 ? 1L : -1L) << shift) + (bits >> 62);
            case 2 -> bits >> shift;
            default -> bits;
        };
    }

    static double doubleFrom(long bits) {
        return (bits & 3) == 0 ? CORNERS[(int) (bits >>> 33) % CORNERS.length] : longFrom(bits >> 2) / 3.0;
    }

    public static long nextLong() {
        return longs[(cursor = cursor * 1103515245 + 12345) >>> 22];
    }

    public static double nextDouble() {
        return doubles[(cursor = cursor * 1103515245 + 12345) >>> 22];
    }

    /** Allocates enough that collections often find the caller's frame on the stack. */
    public static void churn() {
        for (int i = 0; i < 64; i++) {
            garbage = new byte[2000];
        }
    }

    /** A call that no compiler can see into, since its handle is not a constant. */
    public static <T> T opaque(T value) {
        try {
            disturbance.invokeExact();
            return value;
        } catch (RuntimeException e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    /** Waiting on a monitor inflates it. */
    public static void inflate(Object held) {
        try {
            if (waitsLeft-- > 0) {
                held.wait(1);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static long same(long value) {
        return value;
    }

    public static double same(double value) {
        return value;
    }

    public static VarHandle field(Class<?> holder, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(holder, MethodHandles.lookup()).findVarHandle(holder, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void observe(long value) {
        long product = (checksum + value) * 0x9e3779b97f4a7c15L;
        checksum = product ^ product >>> 32;
    }

    public static void observe(double value) {
        observe(Double.doubleToLongBits(value));
    }

    public static void observe(boolean value) {
        observe(value ? 1 : 2);
    }

    public static void observe(Object value) {
        if (value instanceof Digestible digestible) {
            observe(digestible.digest());
        } else if (value instanceof Throwable) {
            observe(value.getClass().getName().hashCode());
        } else {
            observe(value instanceof int[] array ? array.length + array[0] : value instanceof Object[] ? 1 : 0);
        }
    }

    public static void observeElements(Object array) {
        for (int i = 0; i < Array.getLength(array); i++) {
            Object element = Array.get(array, i);
            observe(element instanceof Digestible digestible ? digestible.digest() : element.hashCode());
        }
    }
}
