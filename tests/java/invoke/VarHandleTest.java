package invoke;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import support.Check;
import support.Threads;

/** Var handles on fields, array elements and views of bytes. */
public class VarHandleTest {
    static long shared;
    final int fixed = Integer.parseInt("1");
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    String text;

    public static void main(String[] args) {
        Check.run(VarHandleTest.class, args);
    }

    static VarHandle field(String name) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflectVarHandle(VarHandleTest.class.getDeclaredField(name));
    }

    static void testAtomicAccessToEveryType() throws Exception {
        Object[][] fields = {{"z", true, false}, {"b", (byte) -1, (byte) 2}, {"c", '\uffff', 'b'},
                {"s", (short) -1, (short) 2},
            {"i", -1, 2}, {"j", -1L, 1L << 40}, {"f", Float.NaN, -0f}, {"d", -0.0, 0.0}, {"text", "first", "second"}};
        VarHandleTest holder = new VarHandleTest();
        for (Object[] row : fields) {
            VarHandle handle = field((String) row[0]);
            handle.setVolatile(holder, row[1]);
            that(!handle.compareAndSet(holder, row[2], row[2]), row[0] + " is kept when it differs");
            equal(row[1], handle.compareAndExchange(holder, row[1], row[2]));
            equal(row[2], handle.getAndSet(holder, row[1]));
        }
        for (Object[] row : fields) {
            equal(row[1], field((String) row[0]).getAcquire(holder));
        }
    }

    static void testContendedUpdatesAreNotLost() throws Exception {
        VarHandle total = field("shared");
        VarHandle bytes = MethodHandles.arrayElementVarHandle(byte[].class);
        byte[] neighbours = new byte[4];
        Threads.inParallel(4, thread -> {
            for (int n = 0; n < 10_001; n++) {
                total.getAndAdd(1L << 20);
                bytes.getAndAdd(neighbours, thread, (byte) 1);
            }
        });
        equal(40_004L << 20, shared);
        equal(new byte[] {17, 17, 17, 17}, neighbours);
    }

    static void testMisuse() throws Exception {
        VarHandle elements = MethodHandles.arrayElementVarHandle(Object[].class);
        throwsExactly(ArrayStoreException.class, () -> elements.setRelease(new String[1], 0, 1));
        throwsExactly(ArrayIndexOutOfBoundsException.class, "Index 1 out of bounds for length 1",
                () -> elements.getVolatile(new String[1], 1));
        throwsExactly(UnsupportedOperationException.class, () -> field("fixed").set(new VarHandleTest(), 2));
        throwsExactly(NullPointerException.class, () -> field("i").get((VarHandleTest) null));
        throwsExactly(ClassCastException.class, () -> field("i").get((Object) "stranger"));
        throwsExactly(java.lang.invoke.WrongMethodTypeException.class,
                () -> field("i").withInvokeExactBehavior().set(new VarHandleTest(), 'c'));
    }

    static void testViewsOfBytes() {
        byte[] bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
        equal(0x0102030405060708L,
                (long) MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).get(bytes, 1));
        VarHandle ints = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
        equal(0x07060504, (int) ints.getVolatile(bytes, 4));
        throwsExactly(IllegalStateException.class, () -> ints.getVolatile(bytes, 3));
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).getAndBitwiseOr(direct, 4, 0x55);
        equal(0x55L, direct.getLong());
    }
}
