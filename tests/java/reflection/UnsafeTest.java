// stress-interval: 200
package reflection;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;
import support.Check;

/** Unsafe: offsets, raw and atomic access on and off the heap, and the operations on classes. */
public class UnsafeTest {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    static class Holder {
        static long shared = 5;
        boolean flag;
        int number = 1;
        long wide;
        Object reference;
    }

    static class Lazy {
        static final Object VALUE = new Object();
    }

    public static void main(String[] args) {
        Check.run(UnsafeTest.class, args);
    }

    static long offset(String name) {
        return UNSAFE.objectFieldOffset(Holder.class, name);
    }

    static void testFields() throws Exception {
        Holder holder = new Holder();
        equal(offset("wide"), UNSAFE.objectFieldOffset(Holder.class.getDeclaredField("wide")));
        equal(0L, offset("wide") % 8);
        equal(1, UNSAFE.getAndAddInt(holder, offset("number"), 4));
        equal(5, UNSAFE.compareAndExchangeInt(holder, offset("number"), 0, 9));
        that(UNSAFE.compareAndSetLong(holder, offset("wide"), 0, -1L << 40), "the long is swapped");
        equal(new long[] {5, -1L << 40}, new long[] {holder.number, holder.wide});
        Field shared = Holder.class.getDeclaredField("shared");
        equal(5L, UNSAFE.getAndSetLong(UNSAFE.staticFieldBase(shared), UNSAFE.staticFieldOffset(shared), 6));
        equal(6L, Holder.shared);
        throwsExactly(InternalError.class, () -> offset("gone"));
    }

    static void testAnyNonZeroByteIsTrue() {
        byte[] two = {2};
        equal(1, UNSAFE.getBoolean(two, BYTES) ? 1 : 0);
        that(UNSAFE.getBoolean(two, BYTES) == Boolean.parseBoolean("true"), "the result is a canonical true");
        that(UNSAFE.getBooleanVolatile(two, BYTES) == Boolean.parseBoolean("true"), "so is the volatile one");
    }

    static void testOddOffsetsAreJustBytes() {
        byte[] bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
        equal(0x0807060504030201L, UNSAFE.getLong(bytes, BYTES + 1));
        equal(0x0a09080706050403L, UNSAFE.getLongUnaligned(bytes, BYTES + 3));
        equal(0x01020304, UNSAFE.getIntUnaligned(bytes, BYTES + 1, true));
        UNSAFE.putInt(bytes, BYTES + 7, -1);
        UNSAFE.putChar(bytes, BYTES + 1, '\u807f');
        equal(new byte[] {0, 127, -128, 3, 4, 5, 6, -1, -1, -1, -1, 11}, bytes);
        equal((short) 0x807f, UNSAFE.getShort(bytes, BYTES + 1));
    }

    static void testYoungReferencesStoredIntoOldObjectsSurvive() {
        Object[] old = new Object[4000];
        Holder holder = new Holder();
        System.gc();
        for (int i = 0; i < old.length; i++) {
            long at = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) i * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
            int[] young = {i};
            switch (i / 1000) {
                case 0 -> UNSAFE.putReference(old, at, young);
                case 1 -> UNSAFE.putReferenceVolatile(old, at, young);
                case 2 -> UNSAFE.compareAndSetReference(old, at, null, young);
                default -> UNSAFE.compareAndExchangeReference(old, at, null, young);
            }
            Object previous = UNSAFE.getAndSetReference(holder, offset("reference"), new long[] {i});
            equal(i == 0 ? null : new long[] {i - 1}, previous);
        }
        for (int i = 0; i < old.length; i++) {
            equal(new int[] {i}, old[i]);
        }
    }

    static void testNativeMemory() {
        long address = UNSAFE.allocateMemory(16);
        UNSAFE.setMemory(address, 16, (byte) 0x11);
        UNSAFE.putDouble(address, 1.0);
        address = UNSAFE.reallocateMemory(address, 1 << 20);
        long[] copy = new long[2];
        UNSAFE.copyMemory(null, address, copy, Unsafe.ARRAY_LONG_BASE_OFFSET, 16);
        equal(new long[] {0x3ff0000000000000L, 0x1111111111111111L}, copy);
        UNSAFE.copySwapMemory(null, address, copy, Unsafe.ARRAY_LONG_BASE_OFFSET, 8, 4);
        equal(0x0000f03f00000000L, copy[0]);
        UNSAFE.freeMemory(address);
        equal(8, UNSAFE.addressSize());
        equal(4096, UNSAFE.pageSize());
    }

    static void testRunningOutOfNativeMemory() {
        throwsExactly(OutOfMemoryError.class, () -> UNSAFE.allocateMemory(1L << 60));
    }

    static void testClassOperations() throws Exception {
        equal(0, ((Holder) UNSAFE.allocateInstance(Holder.class)).number);
        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int[].class, int.class}) {
            throwsExactly(InstantiationException.class, () -> UNSAFE.allocateInstance(type));
        }
        throwsExactly(IllegalAccessException.class, () -> UNSAFE.allocateInstance(Class.class));
        that(UNSAFE.shouldBeInitialized(Lazy.class), "not initialised yet");
        UNSAFE.ensureClassInitialized(Lazy.class);
        that(!UNSAFE.shouldBeInitialized(Lazy.class), "initialised now");
        Exception checked = new Exception();
        same(checked, throwsExactly(Exception.class, () -> UNSAFE.throwException(checked)));
    }
}
