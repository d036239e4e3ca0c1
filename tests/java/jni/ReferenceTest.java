// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni -Xmx32m
// stress-interval: 500
package jni;

import static support.Check.*;

import java.util.Arrays;
import java.util.stream.IntStream;
import support.Check;

/** Local, global and weak references. The natives are in tests/jni/references.c. */
public final class ReferenceTest {
    static {
        System.loadLibrary("jnitest");
    }

    private static final int INVALID = 0;
    private static final int LOCAL = 1;
    private static final int GLOBAL = 2;
    private static final int WEAK = 3;
    private static final int MORE_MEGABYTES_THAN_THE_HEAP = 100;

    static native long newGlobal(Object object, boolean isWeak);
    static native void deleteGlobal(long reference, boolean isWeak);
    static native Object read(long reference);
    static native boolean refersTo(long reference, Object object);
    static native int typeOf(long reference);
    static native int typeOfLocal(Object object);
    static native int placesForSlidingWindow(int count);
    static native boolean churn(int megabytes, boolean inFrames);
    static native void leaveFrameOpen();
    static native Object[] copyAcross(Object[] array, Runnable action);
    static native boolean refusesNegativeCapacity();
    static native void deleteArguments(Object object);

    static void testGlobalKeepsAndWeakLetsGo() {
        long strong = newGlobal(new int[] {42}, false);
        long weak = newGlobal(read(strong), true);
        System.gc();
        equal(new int[] {42}, read(weak));
        that(refersTo(strong, read(weak)) && !refersTo(weak, null), "both follow the object");
        equal(Arrays.asList(GLOBAL, WEAK, LOCAL, INVALID),
            Arrays.asList(typeOf(strong), typeOf(weak), typeOfLocal(""), typeOf(0)));
        deleteGlobal(strong, false);
        System.gc();
        that(refersTo(weak, null), "the weak reference is cleared");
        same(null, read(weak));
        deleteGlobal(weak, true);
    }

    static void testNullHasNoReference() {
        for (boolean isWeak : new boolean[] {false, true}) {
            equal(0L, newGlobal(null, isWeak));
            deleteGlobal(0, isWeak);
        }
    }

    static void testManyGlobals() {
        long[] references = IntStream.range(0, 5000).mapToLong(i -> newGlobal(new int[] {i}, false)).toArray();
        System.gc();
        for (int i = 0; i < references.length; i++) {
            equal(i, ((int[]) read(references[i]))[0]);
            deleteGlobal(references[i], false);
        }
    }

    static void testDeletedPlacesAreReused() {
        that(placesForSlidingWindow(100_000) < 100, "a long loop needs few places");
    }

    static void testDeadLocalsKeepNothingAlive() {
        that(churn(MORE_MEGABYTES_THAN_THE_HEAP, false), "deleted");
        that(churn(MORE_MEGABYTES_THAN_THE_HEAP, true), "popped");
        for (int i = 0; i < MORE_MEGABYTES_THAN_THE_HEAP; i++) {
            leaveFrameOpen();
        }
        that(refusesNegativeCapacity(), "a capacity is not negative");
    }

    private static Object[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(i -> new int[] {i}).toArray();
    }

    static void testLocalsSurviveCollectionsAndNestedCalls() {
        Runnable nested = () -> equal(numbers(700), copyAcross(numbers(700), System::gc));
        equal(numbers(3000), copyAcross(numbers(3000), nested));
    }

    static void testDeletingArgumentsHarmsNoCaller() {
        int[] kept = {1};
        deleteArguments(kept);
        System.gc();
        equal(new int[] {1}, kept);
        equal("ReferenceTest", ReferenceTest.class.getSimpleName());
    }

    public static void main(String[] args) {
        Check.run(ReferenceTest.class, args);
    }
}
