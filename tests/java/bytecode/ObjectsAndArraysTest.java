package bytecode;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import support.Check;

/** Fields, arrays, casts, cloning and identity hashes. */
public class ObjectsAndArraysTest {
    static class Base implements Cloneable {
        byte b;
        Object reference;
        long j;
        boolean z;

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    /** Small fields, which may be packed into the gaps of the superclass. */
    static class Derived extends Base {
        short s;
        byte b;
        volatile double d;
        char c;
        volatile Object other;
        float f;
        int i;

        List<Object> values() {
            return java.util.Arrays.asList(super.b, reference, j, z, s, b, d, c, other, f, i);
        }
    }

    public static void main(String[] args) {
        Check.run(ObjectsAndArraysTest.class, args);
    }

    static void testFieldsStartAtZeroAndDoNotOverlap() throws Exception {
        Derived object = new Derived();
        equal(java.util.Arrays.asList((byte) 0, null, 0L, false, (short) 0, (byte) 0, 0.0, '\0', null, 0f, 0),
                object.values());
        object.i = -1;
        object.f = -2;
        object.other = "other";
        object.c = '\uffff';
        object.d = -3;
        object.b = -4;
        object.s = -5;
        object.z = true;
        object.j = -6;
        object.reference = "reference";
        ((Base) object).b = -7;
        List<Object> expected = List.of((byte) -7, "reference", -6L, true, (short) -5, (byte) -4, -3.0, '\uffff',
                "other", -2f, -1);
        equal(expected, object.values());
        equal(expected, ((Derived) object.copy()).values());
    }

    static void testCloneCopiesNeitherLockNorHash() throws Exception {
        Base original = new Base();
        Set<Integer> hashes = new HashSet<>(Set.of(original.hashCode()));
        synchronized (original) {
            for (int i = 0; i < 4; i++) {
                Object copy = original.copy();
                that(!Thread.holdsLock(copy), "the copy is unlocked");
                hashes.add(copy.hashCode());
            }
        }
        that(hashes.size() > 1, "copies get hashes of their own");
        throwsExactly(CloneNotSupportedException.class, ObjectsAndArraysTest.class.getName(),
                () -> new ObjectsAndArraysTest().clone());
    }

    static void testArrayCloneIsShallow() {
        int[][] rows = {{1}, {2, 3}};
        int[][] copy = rows.clone();
        that(copy != rows, "a new array");
        same(rows[1], copy[1]);
        equal(new byte[] {1, 2, 3}, new byte[] {1, 2, 3}.clone());
        same(String[].class, ((Object[]) new String[0]).clone().getClass());
    }

    static void testIdentityHashesAreStableSpreadAndNeverNegative() {
        Object[] objects = new Object[2000];
        int[] hashes = new int[objects.length];
        Set<Integer> distinct = new HashSet<>();
        for (int i = 0; i < objects.length; i++) {
            objects[i] = i % 2 == 0 ? new Object() : new int[1];
            hashes[i] = objects[i].hashCode();
            that(hashes[i] >= 0, "the hash is not negative");
            distinct.add(hashes[i]);
        }
        that(distinct.size() > 1990, "hashes rarely collide");
        System.gc();
        for (int i = 0; i < objects.length; i++) {
            synchronized (objects[i]) {
                equal(hashes[i], System.identityHashCode(objects[i]));
            }
        }
        equal(0, System.identityHashCode(null));
    }

    static void testIndexesOutsideEveryKindOfArray() {
        for (int index : new int[] {-1, 2, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 30}) {
            Check.Action[] accesses = {
                () -> new boolean[] {true, true}[index] = true, () -> new byte[] {1, 2}[index] = 0,
                () -> new char[] {1, 2}[index] = 0, () -> new short[] {1, 2}[index] = 0,
                () -> new int[] {1, 2}[index] = 0, () -> new long[] {1, 2}[index] = 0,
                () -> new float[] {1, 2}[index] = 0, () -> new double[] {1, 2}[index] = 0,
                () -> new Object[] {1, 2}[index] = null, () -> new Object[] {1, 2}[index].hashCode(),
                () -> new byte[] {1, 2}[index]++, () -> new char[] {1, 2}[index]++, () -> new short[] {1, 2}[index]++,
                () -> new int[] {1, 2}[index]++, () -> new long[] {1, 2}[index]++,
                () -> new float[] {1, 2}[index]++, () -> new double[] {1, 2}[index]++};
            for (Check.Action access : accesses) {
                throwsExactly(ArrayIndexOutOfBoundsException.class, "Index " + index + " out of bounds for length 2",
                    access);
            }
        }
    }

    static void testArrayStoreChecksComeInOrder() {
        Object[] strings = new String[1];
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> strings[1] = 1);
        throwsExactly(ArrayStoreException.class, "java.lang.Integer", () -> strings[0] = 1);
        Object[] rows = new Comparable<?>[1][];
        rows[0] = new String[0];
        rows[0] = null;
        throwsExactly(ArrayStoreException.class, "[I", () -> rows[0] = new int[0]);
        throwsExactly(ArrayStoreException.class, "[Ljava.lang.Object;", () -> rows[0] = new Object[0]);
    }

    static void testNegativeSizes() {
        throwsExactly(NegativeArraySizeException.class, "-1", () -> new int[-1].clone());
        throwsExactly(NegativeArraySizeException.class, "-2147483648", () -> new String[Integer.MIN_VALUE].clone());
        throwsExactly(NegativeArraySizeException.class, "-3", () -> new int[2][-3].clone());
        throwsExactly(NegativeArraySizeException.class, "-4", () -> new int[0][1][-4].clone());
    }

    static void testMultipleDimensions() {
        equal(new long[][][] {{null, null}}, new long[1][2][]);
        equal(new String[][][] {{}, {}}, new String[2][0][5]);
        double[][] grid = new double[2][3];
        grid[1][2] = 1;
        equal(new double[][] {{0, 0, 0}, {0, 0, 1}}, grid);
    }

    static String types(Object o) {
        return (o instanceof Object[] ? "O" : "") + (o instanceof Cloneable ? "C" : "")
                + (o instanceof Serializable ? "S" : "")
                + (o instanceof Cloneable[] ? "c" : "") + (o instanceof CharSequence[] ? "q" : "")
                + (o instanceof Object[][] ? "2" : "") + (o instanceof int[] ? "i" : "")
                + (o instanceof byte[] ? "b" : "");
    }

    static void testArraySubtyping() {
        equal("", types(null));
        equal("CSi", types(new int[0]));
        equal("CS", types(new boolean[0]));
        equal("OCS", types(new Runnable[0]));
        equal("OCSc", types(new int[0][]));
        equal("OCSq", types(new String[0]));
        equal("OCSc2", types(new String[0][]));
        equal("OCSc2", types(new int[0][][]));
        same(null, (String[]) (Object) null);
    }

    static void testOneCastSiteSeesManyClasses() {
        Object[] objects = {"text", 1, new StringBuilder(), null, new int[0], java.nio.CharBuffer.allocate(0)};
        int passed = 0;
        for (int i = 0; i < 60; i++) {
            try {
                CharSequence text = (CharSequence) objects[i % 6];
                passed += text == null ? 100 : 1;
            } catch (ClassCastException expected) {
                passed += 10_000;
            }
        }
        equal(201_030, passed);
    }

    static final class Pair {
        final int[] first;
        final int[] second;

        Pair(int[] first, int[] second) {
            this.first = first;
            this.second = second;
        }

        int storeThroughBoth() {
            int sum = 0;
            for (int i = 0; i < first.length - 1; i++) {
                first[i] = 1;
                second[i] = 2;
                sum += first[i];
                first[i + 1] = 3;
                sum += second[i + 1];
            }
            return sum;
        }
    }

    static void testStoresThroughAliasedArraysKeepTheirOrder() {
        int[] shared = new int[101];
        for (int round = 0; round < 2000; round++) {
            equal(100, new Pair(shared, new int[101]).storeThroughBoth());
            equal(500, new Pair(shared, shared).storeThroughBoth());
        }
        equal(new int[] {2, 2, 3}, new int[] {shared[0], shared[99], shared[100]});
    }
}
