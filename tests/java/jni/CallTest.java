// flags: -Xbatch -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni
// stress-interval: 200
package jni;

import static support.Check.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import support.Check;
import support.Child;
import support.Threads;

/** Calls from Java to C and back. The natives are in tests/jni/calls.c. */
public final class CallTest {
    static {
        System.loadLibrary("jnitest");
    }

    /** Virtual, nonvirtual and static calls, each variadic, with a va_list and with an array. */
    private static final int WAYS = 9;
    private static final int FORMS = 3;
    private static final List<String> notes = new ArrayList<>();

    static class Base {
        boolean echo(boolean value) { return value; }
        byte echo(byte value) { return value; }
        char echo(char value) { return value; }
        short echo(short value) { return value; }
        int echo(int value) { return value; }
        long echo(long value) { return value; }
        float echo(float value) { return value; }
        double echo(double value) { return value; }
        Object echo(Object value) { return value; }
        static boolean echoStatic(boolean value) { return value; }
        static byte echoStatic(byte value) { return value; }
        static char echoStatic(char value) { return value; }
        static short echoStatic(short value) { return value; }
        static int echoStatic(int value) { return value; }
        static long echoStatic(long value) { return value; }
        static float echoStatic(float value) { return value; }
        static double echoStatic(double value) { return value; }
        static Object echoStatic(Object value) { return value; }
        void note(int number) { notes.add("base" + number); }
        static void noteStatic(int number) { notes.add("static" + number); }
    }

    static final class Derived extends Base {
        @Override int echo(int value) { return ~value; }
        @Override void note(int number) { notes.add("derived" + number); }
    }

    static final class Registered {
        static native int number();
        static int plain() { return 0; }
    }

    static final class Named {
        final String name;

        Named(String name) {
            this.name = name.trim();
        }
    }

    static final class Describing {
        public static void main(String[] args) {
            describe(new IllegalStateException("described"));
            System.out.print("went on");
        }
    }

    static final class GivingUp {
        public static void main(String[] args) {
            giveUp();
        }
    }

    static native boolean callBoolean(int way, Class<?> holder, Object target, boolean value);
    static native byte callByte(int way, Class<?> holder, Object target, byte value);
    static native char callChar(int way, Class<?> holder, Object target, char value);
    static native short callShort(int way, Class<?> holder, Object target, short value);
    static native int callInt(int way, Class<?> holder, Object target, int value);
    static native long callLong(int way, Class<?> holder, Object target, long value);
    static native float callFloat(int way, Class<?> holder, Object target, float value);
    static native double callDouble(int way, Class<?> holder, Object target, double value);
    static native Object callObject(int way, Class<?> holder, Object target, Object value);
    static native boolean lowBoolean(long bits);
    static native byte lowByte(long bits);
    static native char lowChar(long bits);
    static native short lowShort(long bits);
    static native int lowInt(long bits);
    static native void noteInEveryWay(Class<?> holder, Object target);
    static native Object construct(int form, Class<?> type, String text);
    static native Object allocate(Class<?> type);
    static native List<Object> relayFew(byte b0, double d0, Object l0, float f0, long j0, char c0,
            byte b1, double d1, Object l1, float f1, long j1, char c1);
    static native List<Object> relayMany(byte b0, double d0, Object l0, float f0, long j0, char c0,
            byte b1, double d1, Object l1, float f1, long j1, char c1,
            byte b2, double d2, Object l2, float f2, long j2, char c2,
            byte b3, double d3, Object l3, float f3, long j3, char c3,
            byte b4, double d4, Object l4, float f4, long j4, char c4);
    static native List<Object> relaySix(int i, float f, long j, Object l, double d, char c, Object absent);
    static native boolean isNull(Object object);
    synchronized native Object receiverAfter(Runnable action);
    static native int overloaded(int value);
    static native int overloaded(String[] strings);
    static native int overloaded();
    static native int odd_nameé$();
    static native void missing(int value, String[] strings);
    static native int register(Class<?> holder, String name, int result);
    static native int unregister(Class<?> holder);
    static native void run(Runnable action);
    static native Throwable caught(Runnable action);
    static native Object raise(Throwable exception);
    static native void raiseNew(Class<?> type, String message);
    static native void raiseAndGoOn(Throwable exception);
    static native void describe(Throwable exception);
    static native void giveUp();
    static native int enter(Object object);
    static native int exit(Object object);
    static native void runLocked(Object object, Runnable action);
    static native boolean runAttached(boolean asDaemon, Object lock, Runnable action);

    static List<Object> few(byte b0, double d0, Object l0, float f0, long j0, char c0,
            byte b1, double d1, Object l1, float f1, long j1, char c1) {
        return Arrays.asList(b0, d0, l0, f0, j0, c0, b1, d1, l1, f1, j1, c1);
    }

    static List<Object> many(byte b0, double d0, Object l0, float f0, long j0, char c0,
            byte b1, double d1, Object l1, float f1, long j1, char c1,
            byte b2, double d2, Object l2, float f2, long j2, char c2,
            byte b3, double d3, Object l3, float f3, long j3, char c3,
            byte b4, double d4, Object l4, float f4, long j4, char c4) {
        return Arrays.asList(b0, d0, l0, f0, j0, c0,
            b1, d1, l1, f1, j1, c1,
            b2, d2, l2, f2, j2, c2,
            b3, d3, l3, f3, j3, c3,
            b4, d4, l4, f4, j4, c4);
    }

    /** Often enough for compiled code to make the calls. */
    static void testHotCalls() {
        RuntimeException failure = new RuntimeException();
        for (int i = 0; i < 1000; i++) {
            callOnce(i, failure);
            testResultsAreNarrowed();
        }
    }

    static void callOnce(int i, RuntimeException failure) {
        equal(i % 2 == 0, isNull(i % 2 == 0 ? null : failure));
        equal((double) i, callDouble(0, Base.class, new Base(), i));
        equal(List.of(i, 0.5f, 2L << 40, "o", 1.5, (char) i), relaySix(i, 0.5f, 2L << 40, "o", 1.5, (char) i, null));
        try {
            raise(failure);
            fail("nothing was thrown");
        } catch (RuntimeException thrown) {
            same(failure, thrown);
        }
    }

    static List<Object> six(int i, float f, long j, Object l, double d, char c) {
        return List.of(i, f, j, l, d, c);
    }

    static void testManyArguments() {
        equal(few((byte) -1, 0.25, "o0", 0.5f, -1L << 40, '\uff00',
            (byte) -2, 1.25, null, 1.5f, -2L << 40, '\uff01'),
            relayFew((byte) -1, 0.25, "o0", 0.5f, -1L << 40, '\uff00',
                (byte) -2, 1.25, null, 1.5f, -2L << 40, '\uff01'));
        equal(many((byte) -1, 0.25, "o0", 0.5f, -1L << 40, '\uff00',
            (byte) -2, 1.25, null, 1.5f, -2L << 40, '\uff01',
            (byte) -3, 2.25, "o2", 2.5f, -3L << 40, '\uff02',
            (byte) -4, 3.25, "o3", 3.5f, -4L << 40, '\uff03',
            (byte) -5, 4.25, "o4", 4.5f, -5L << 40, '\uff04'),
            relayMany((byte) -1, 0.25, "o0", 0.5f, -1L << 40, '\uff00',
                (byte) -2, 1.25, null, 1.5f, -2L << 40, '\uff01',
                (byte) -3, 2.25, "o2", 2.5f, -3L << 40, '\uff02',
                (byte) -4, 3.25, "o3", 3.5f, -4L << 40, '\uff03',
                (byte) -5, 4.25, "o4", 4.5f, -5L << 40, '\uff04'));
    }

    static void testEveryTypeInEveryWay() {
        Base base = new Base();
        for (int way = 0; way < WAYS; way++) {
            equal(true, callBoolean(way, Base.class, base, true));
            equal(false, callBoolean(way, Base.class, base, false));
            equal((byte) -128, callByte(way, Base.class, base, (byte) -128));
            equal('\uffee', callChar(way, Base.class, base, '\uffee'));
            equal((short) -300, callShort(way, Base.class, base, (short) -300));
            equal(Integer.MIN_VALUE, callInt(way, Base.class, base, Integer.MIN_VALUE));
            equal(Long.MIN_VALUE + 5, callLong(way, Base.class, base, Long.MIN_VALUE + 5));
            equal(-1.1f, callFloat(way, Base.class, base, -1.1f));
            equal(Math.PI, callDouble(way, Base.class, base, Math.PI));
            same(base, callObject(way, Base.class, base, base));
            same(null, callObject(way, Base.class, base, null));
            equal(way < FORMS ? ~7 : 7, callInt(way, Base.class, new Derived(), 7));
        }
        noteInEveryWay(Base.class, new Derived());
        equal("derived1 derived2 derived3 base4 base5 base6 static7 static8 static9", String.join(" ", notes));
        throwsExactly(NullPointerException.class, () -> callInt(0, Base.class, null, 1));
    }

    static void testResultsAreNarrowed() {
        equal(true, lowBoolean(2));
        equal(false, lowBoolean(0x100));
        equal(-128, (int) lowByte(0x1280));
        equal(0x8000, (int) lowChar(-0x8000));
        equal(-0x8000, (int) lowShort(0x18000));
        equal(-1L, (long) lowInt(0x12ffffffffL));
    }

    static void testConstruction() {
        for (int form = 0; form < FORMS; form++) {
            equal("name", ((Named) construct(form, Named.class, " name ")).name);
        }
        equal(null, ((Named) allocate(Named.class)).name);
        throwsExactly(NullPointerException.class, () -> construct(0, Named.class, null));
        throwsExactly(InstantiationException.class, "java.lang.Number", () -> allocate(Number.class));
        throwsExactly(InstantiationException.class, "java.util.List", () -> allocate(List.class));
    }

    static void testNullIsANullPointer() {
        that(isNull(null) && !isNull(""), "only null is NULL");
    }

    static void testSynchronizedReceiverSurvivesACollection() {
        CallTest receiver = new CallTest();
        same(receiver, receiver.receiverAfter(() -> {
            System.gc();
            that(Thread.holdsLock(receiver), "locked during the call");
        }));
        throwsExactly(ArithmeticException.class, () -> receiver.receiverAfter(() -> raise(new ArithmeticException())));
        that(!Thread.holdsLock(receiver), "unlocked afterwards");
    }

    static void testNamesAreMangled() {
        equal(List.of(1, 2, 3, 4), List.of(overloaded(0), overloaded(null), overloaded(), odd_nameé$()));
        throwsExactly(UnsatisfiedLinkError.class, "'void jni.CallTest.missing(int, java.lang.String[])'",
            () -> missing(0, null));
    }

    static void testRegistration() {
        throwsExactly(UnsatisfiedLinkError.class, Registered::number);
        for (int result = 1; result <= 2; result++) {
            equal(0, register(Registered.class, "number", result));
            equal(result, Registered.number());
        }
        equal(0, unregister(Registered.class));
        throwsExactly(UnsatisfiedLinkError.class, Registered::number);
        throwsExactly(NoSuchMethodError.class, "Method 'int jni.CallTest$Registered.plain()' is not declared as native",
            () -> register(Registered.class, "plain", 1));
        throwsExactly(NoSuchMethodError.class,
            "Method 'int jni.CallTest$Registered.absent()' name or signature does not match",
            () -> register(Registered.class, "absent", 1));
    }

    static void testExceptionsCrossNativeFrames() {
        Error error = new Error();
        same(error, throwsExactly(Error.class, () -> run(() -> run(() -> raise(error)))));
        same(error, caught(() -> raise(error)));
        same(error, caught(() -> raiseAndGoOn(error)));
        same(null, caught(() -> {}));
        throwsExactly(java.io.IOException.class, null, () -> raiseNew(java.io.IOException.class, null));
        Throwable made = throwsExactly(Exception.class, "naïve", () -> raiseNew(Exception.class, "naïve"));
        equal("jni.CallTest.raiseNew(Native Method)", made.getStackTrace()[0].toString());
    }

    private static void recurse() {
        run(CallTest::recurse);
    }

    static void testRecursionThroughNativeCodeOverflows() {
        throwsExactly(StackOverflowError.class, CallTest::recurse);
    }

    private static Child runChild(Class<?> main) throws Exception {
        return Child.run("-Djava.library.path=" + System.getProperty("java.library.path"), main.getName());
    }

    static void testDescribeAndFatalError() throws Exception {
        runChild(Describing.class).exits(0).stdoutIs("went on")
            .stderrHas("Exception in thread \"main\" java.lang.IllegalStateException: described\n\tat ");
        runChild(GivingUp.class).exits(134).says("FATAL ERROR in native method: the reason");
    }

    static void testMonitors() throws Exception {
        Object lock = new Object();
        equal(0, enter(lock));
        that(Thread.holdsLock(lock), "held after the native method has returned");
        equal(0, exit(lock));
        throwsExactly(IllegalMonitorStateException.class, () -> exit(lock));
        throwsExactly(NullPointerException.class, () -> enter(null));
        throwsExactly(ArithmeticException.class, () -> runLocked(lock, () -> raise(new ArithmeticException())));
        that(!Thread.holdsLock(lock), "released with an exception pending");
        int[] count = {0};
        Threads.inParallel(4, worker -> {
            for (int i = 0; i < 2000; i++) {
                runLocked(count, () -> count[0]++);
            }
        });
        equal(8000, count[0]);
    }

    static void testAttachedThreads() {
        for (boolean asDaemon : new boolean[] {false, true}) {
            Thread[] visitor = new Thread[1];
            that(runAttached(asDaemon, visitor, () -> {
                System.gc();
                visitor[0] = Thread.currentThread();
            }), "attached, found a class and detached");
            synchronized (visitor) {
                equal("visitor", visitor[0].getName());
                equal(asDaemon, visitor[0].isDaemon());
                equal(Thread.State.TERMINATED, visitor[0].getState());
            }
        }
    }

    public static void main(String[] args) {
        Check.run(CallTest.class, args);
    }
}
