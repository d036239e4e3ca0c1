// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:FullCompileThreshold=2000
package tiers;

import static support.Check.equal;
import static support.Check.that;

import java.util.HashSet;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import jdk.internal.misc.Unsafe;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** Rules that other tests check in cold code, here checked at every call on the way up through the tiers. */
public class HotSemanticsTest {
    private static final int CALLS = 6000;
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    public static void main(String[] args) {
        Check.run(HotSemanticsTest.class, args);
    }

    static ClassBuilder operator(String code) {
        return new ClassBuilder(49, "public class Probe implements java/util/function/IntUnaryOperator").constructor()
                .method("public applyAsInt(I)I", code);
    }

    static IntUnaryOperator instance(ClassBuilder... classes) throws ReflectiveOperationException {
        return (IntUnaryOperator) new Loader(classes).loadClass("Probe").getConstructor().newInstance();
    }

    static void agree(String what, IntUnaryOperator expected, IntUnaryOperator actual) {
        for (int i = 0; i < CALLS; i++) {
            int value = i * 0x9E3779B1;
            if (expected.applyAsInt(value) != actual.applyAsInt(value)) {
                Check.fail(what + " differs at call " + i);
                return;
            }
        }
    }

    /** In the code, @ stands for the type's descriptor, % for its name and # for its array instructions' prefix. */
    static void testStoresAndResultsAreNarrowedThoughTheValueIsKnown() throws Exception {
        record Type(String descriptor, String name, String prefix, IntUnaryOperator narrow) {}
        String fresh = "new Probe; dup; invokespecial Probe.<init>()V; ";
        for (Type type : new Type[] {new Type("Z", "boolean", "b", v -> v & 1),
                new Type("B", "byte", "b", v -> (byte) v), new Type("C", "char", "c", v -> (char) v),
                new Type("S", "short", "s", v -> (short) v)}) {
            for (String template : new String[] {"iload 1; putstatic Probe.shared @; getstatic Probe.shared @",
                    "aload 0; iload 1; putfield Probe.own @; aload 0; getfield Probe.own @",
                    fresh + "dup; iload 1; putfield Probe.own @; getfield Probe.own @",
                    "iconst_1; newarray %; dup; iconst_0; iload 1; #astore; iconst_0; #aload",
                    "iload 1; invokestatic Probe.pass(I)@"}) {
                String code = template.replace("@", type.descriptor).replace("%", type.name).replace("#", type.prefix);
                agree(code, type.narrow, instance(operator(code + "; ireturn").field("static shared " + type.descriptor)
                        .field("own " + type.descriptor)
                        .method("static pass(I)" + type.descriptor, "iload 0; ireturn")));
            }
        }
    }

    static void testUnsafeSeesTheBytesThatAnArrayHolds() {
        byte[] bytes = new byte[16];
        agree("a boolean", v -> (byte) v != 0 ? 1 : 0, v -> {
            bytes[0] = (byte) v;
            return UNSAFE.getBoolean(bytes, BYTES) ? 1 : 0;
        });
        agree("a long at an odd offset", v -> v & 255, v -> {
            bytes[4] = 0;
            long before = UNSAFE.getLong(bytes, BYTES + 3);
            bytes[4] = (byte) v;
            return (int) (UNSAFE.getLong(bytes, BYTES + 3) - before >> 8);
        });
        agree("a byte of a long", v -> (byte) (v >> 16), v -> {
            byte[] local = new byte[16];
            UNSAFE.putLong(local, BYTES + 1, v);
            return local[3];
        });
    }

    static void testConflictingDefaultsGiveOneErrorInEveryTier() throws Exception {
        for (String call : new String[] {"invokevirtual Both.m()I", "invokeinterface I.m()I"}) {
            IntUnaryOperator probe = instance(
                    operator("new Both; dup; invokespecial Both.<init>()V; " + call + "; ireturn"),
                    new ClassBuilder("public interface I").method("public m()I", "iconst_1; ireturn"),
                    new ClassBuilder("public interface J").method("public m()I", "iconst_2; ireturn"),
                    new ClassBuilder("public class Both implements I J").constructor());
            Set<Class<?>> errors = new HashSet<>();
            agree(call, v -> 0, v -> {
                try {
                    return probe.applyAsInt(v);
                } catch (IncompatibleClassChangeError error) {
                    errors.add(error.getClass());
                    return 0;
                }
            });
            // HotSpot's own tiers disagree: one of them throws the subclass AbstractMethodError.
            if (System.getProperty("java.vm.name").startsWith("Tenure")) {
                equal(Set.of(IncompatibleClassChangeError.class), errors);
            }
        }
    }

    int[] first = new int[64];
    int[] second = new int[64];

    int storeThroughBoth(int value, int distance) {
        for (int i = 0; i < 60; i++) {
            first[i] = value;
            second[i + distance] = value + 1;
        }
        return first[30] - value;
    }

    static void testStoresThroughFieldsThatComeToAliasKeepTheirOrder() {
        HotSemanticsTest arrays = new HotSemanticsTest();
        agree("two arrays", v -> 0, v -> arrays.storeThroughBoth(v, v & 1));
        arrays.second = arrays.first;
        agree("one array", v -> 1 - (v & 1), v -> arrays.storeThroughBoth(v, v & 1));
    }

    public static void collectNowAndThen(int value) {
        if (value >>> 22 == 0) {
            System.gc();
        }
    }

    static void testAHandlerFindsWhatOnlyItReadsAndNothingElse() throws Exception {
        String collect = "iload 1; invokestatic tiers/HotSemanticsTest.collectNowAndThen(I)V";
        agree("the handler", v -> v, instance(operator("""
                catch try handler handler
                iconst_1; newarray int; dup; iconst_0; iload 1; iastore; astore 2; iconst_1; newarray int; astore 3
                try: COLLECT; iconst_1; iload 1; iconst_1; iand; idiv; pop; ldc 305419897; istore 3; aconst_null; athrow
                handler: pop; COLLECT; aload 2; iconst_0; iaload; ireturn""".replace("COLLECT", collect))));
    }

    static int initialisations;

    static final class Empty {
        static {
            initialisations++;
        }

        static void nothing() {}
    }

    static int callEmpty(boolean isDue) {
        if (isDue) {
            Empty.nothing();
        }
        return initialisations;
    }

    static void testAnEmptyMethodInitialisesItsClass() {
        agree("before", v -> 0, v -> callEmpty(false));
        equal(1, callEmpty(true));
    }

    static int onlyItself(int depth) {
        return onlyItself(depth + 1);
    }

    static void testRecursionIsNotTurnedIntoALoop() {
        for (int i = 0; i < 5; i++) {
            Check.throwsExactly(StackOverflowError.class, () -> onlyItself(0));
        }
    }

    static volatile boolean isSpinning;

    /** With both counts at their greatest, this would take centuries. */
    static int spin(int outer, int inner) {
        int sum = 1;
        for (int i = 0; i < outer; i++) {
            for (int k = 0; k < inner; k++) {
                sum = sum * 31 + k;
            }
        }
        return sum;
    }

    static void testCountedLoopsStopForACollection() throws Exception {
        agree("warm-up", v -> spin(2, 9), v -> spin(2, 9));
        Thread spinner = new Thread(() -> {
            isSpinning = true;
            spin(Integer.MAX_VALUE, Integer.MAX_VALUE);
        });
        spinner.setDaemon(true);
        spinner.start();
        Check.eventually("the loop runs",
                () -> isSpinning && spinner.getStackTrace()[0].getMethodName().equals("spin"));
        System.gc();
        stop(spinner);
    }

    @SuppressWarnings("deprecation")
    static void stop(Thread thread) throws InterruptedException {
        thread.stop();
        thread.join();
    }

    static void testIdentityHashesAreNeverNegative() throws Exception {
        Threads.inParallel(2, thread -> {
            int bits = 0;
            for (int i = 0; i < CALLS; i++) {
                bits |= new Object().hashCode() | System.identityHashCode(new int[0]);
            }
            that(bits > 0, "no hash has its sign bit set");
        });
    }
}
