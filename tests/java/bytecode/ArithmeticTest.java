package bytecode;

import static support.Check.equal;
import static support.Check.throwsExactly;

import java.math.BigInteger;
import support.Check;

/** JVMS 6.5: integer and floating-point arithmetic, conversions and comparisons at their edges. */
public class ArithmeticTest {
    static final int[] INTS = {0, 1, -1, 2, -2, 7, -7, 31, 32, 255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 7, -7, 63, 64, 1L << 31, 1L << 32, -(1L << 32), Long.MAX_VALUE,
            Long.MIN_VALUE};

    public static void main(String[] args) {
        Check.run(ArithmeticTest.class, args);
    }

    // These hide a constant from javac.
    static int i(int value) { return value; }
    static long l(long value) { return value; }
    static float f(float value) { return value; }
    static double d(double value) { return value; }

    static void testIntOperationsAgreeWithLongOnes() {
        for (int a : INTS) {
            for (int b : INTS) {
                long x = a;
                long y = b;
                equal(new int[] {(int) (x + y), (int) (x - y), (int) (x * y), (int) (x & y), (int) (x | y),
                    (int) (x ^ y)},
                        new int[] {a + b, a - b, a * b, a & b, a | b, a ^ b});
                equal(new boolean[] {x - y < 0, x - y <= 0, x - y == 0, x - y != 0, x - y >= 0, x - y > 0},
                        new boolean[] {a < b, a <= b, a == b, a != b, a >= b, a > b});
                if (b != 0) {
                    equal(new int[] {(int) (x / y), (int) (x % y)}, new int[] {a / b, a % b});
                }
            }
        }
    }

    static void testLongOperationsAgreeWithBigInteger() {
        for (long a : LONGS) {
            for (long b : LONGS) {
                BigInteger x = BigInteger.valueOf(a);
                BigInteger y = BigInteger.valueOf(b);
                equal(new long[] {x.add(y).longValue(), x.subtract(y).longValue(), x.multiply(y).longValue()},
                        new long[] {a + b, a - b, a * b});
                equal(x.compareTo(y), a < b ? -1 : a > b ? 1 : 0);
                if (b != 0) {
                    equal(new long[] {x.divide(y).longValue(), x.remainder(y).longValue()}, new long[] {a / b, a % b});
                }
            }
        }
    }

    static void testConstantOperandsActLikeVariables() {
        for (int a : INTS) {
            equal(new int[] {a / i(-1), a % i(-1), a / i(1), a / i(2), a % i(2), a / i(-8), a % i(-8), a / i(7),
                    a % i(10),
                        a / i(1 << 31), a % i(1 << 31), i(5) - a, a - i(1 << 31), a * i(65537), a + i(40000),
                        i(1) << a},
                    new int[] {a / -1, a % -1, a / 1, a / 2, a % 2, a / -8, a % -8, a / 7, a % 10,
                        a / (1 << 31), a % (1 << 31), 5 - a, a - (1 << 31), a * 65537, a + 40000, 1 << a});
            equal(new boolean[] {i(7) < a, a <= i(7), i(65536) >= a, a > i(-2)},
                    new boolean[] {7 < a, a <= 7, 65536 >= a, a > -2});
        }
        for (long a : LONGS) {
            equal(new long[] {a / l(-1), a % l(-1), a / l(4), a % l(4), a / l(10), a & l(0xffffffffL), a & l(-256),
                        a + l(1L << 31), a - l(-(1L << 31)), a * l(1L << 32), l(3) - a},
                    new long[] {a / -1, a % -1, a / 4, a % 4, a / 10, a & 0xffffffffL, a & -256,
                        a + (1L << 31), a - -(1L << 31), a * (1L << 32), 3 - a});
        }
    }

    static void testMostNegativeValueOverflowsQuietly() {
        equal(Integer.MIN_VALUE, i(Integer.MIN_VALUE) / i(-1));
        equal(0, i(Integer.MIN_VALUE) % i(-1));
        equal(Integer.MIN_VALUE, -i(Integer.MIN_VALUE));
        equal(Long.MIN_VALUE, l(Long.MIN_VALUE) / l(-1));
        equal(0L, l(Long.MIN_VALUE) % l(-1));
        equal(Long.MIN_VALUE, -l(Long.MIN_VALUE));
    }

    @SuppressWarnings("divzero")
    static void testDivisionByZeroThrows() {
        Check.Action[] divisions = {() -> i(i(1) / i(0)), () -> i(i(1) % i(0)), () -> l(l(1) / l(0)),
                () -> l(l(1) % l(0)),
            () -> i(i(1) / 0), () -> i(i(1) % 0), () -> l(l(1) / 0), () -> l(l(1) % 0), () -> i(1 / 0)};
        for (Check.Action division : divisions) {
            throwsExactly(ArithmeticException.class, "/ by zero", division);
        }
    }

    static void testShiftCountsAreMasked() {
        equal(new int[] {1, 2, Integer.MIN_VALUE, -4, 1, -1},
                new int[] {1 << i(32), i(1) << 33, 1 << i(-1), i(-8) >> 33, -1 >>> i(-1), i(-1) >>> 32});
        equal(new long[] {1, 1L << 32, Long.MIN_VALUE, -4, 1, -1},
                new long[] {1L << i(64), l(1) << 32, 1L << i(-1), l(-8) >> 65, -1L >>> i(-1), l(-1) >>> 64});
    }

    static void testIntegerConversions() {
        equal(new int[] {-128, 0xffff, -32768, -1},
                new int[] {(byte) i(0x180), (char) i(-1), (short) i(0x18000), (int) l(0x1ffffffffL)});
        equal(-1L, (long) (int) l(0xffffffffL));
        equal((long) Integer.MIN_VALUE, (long) (i(Integer.MAX_VALUE) + 1));
        equal(16777216f, (float) i(16777217));
        equal(0x1p53, (double) l((1L << 53) + 1));
        equal(0x1.000002p62f, (float) l((1L << 62) + (1L << 38) + 1), "l2f rounds once, not through double");
    }

    static void testFloatingToIntegerSaturates() {
        double[] inputs = {Double.NaN, 1 / 0.0, -1 / 0.0, 0x1p31, -0x1p31, 0x1p63, -0x1p63, -1.75, 1.75, -0.0};
        int[] ints = {0, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE,
            Integer.MIN_VALUE, -1, 1, 0};
        long[] longs = {0, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 31, -(1L << 31), Long.MAX_VALUE, Long.MIN_VALUE, -1, 1,
                0};
        for (int k = 0; k < inputs.length; k++) {
            equal(new long[] {ints[k], ints[k], longs[k], longs[k]},
                    new long[] {(int) inputs[k], (int) (float) inputs[k], (long) inputs[k], (long) (float) inputs[k]});
        }
    }

    static void testEveryComparisonWithNaNIsUnordered() {
        boolean[] unordered = {false, false, false, true, false, false, true, true, true, true};
        double x = d(Double.NaN);
        float y = f(Float.NaN);
        equal(unordered, new boolean[] {x < 1, x <= 1, x == x, x != x, x >= 1, x > 1, !(x < 1), !(x <= 1), !(x >= 1),
                !(x > 1)});
        equal(unordered, new boolean[] {y < 1, y <= 1, y == y, y != y, y >= 1, y > 1, !(y < 1), !(y <= 1), !(y >= 1),
                !(y > 1)});
    }

    static void testSignedZeros() {
        equal(new double[] {-0.0, 0.0, 0.0, -0.0, -1 / 0.0},
                new double[] {-d(0), 0 - d(0), d(-0.0) + 0, d(0) * -1, 1 / d(-0.0)});
        equal(new float[] {-0f, 0f, 0f, -0f, -1 / 0f},
                new float[] {-f(0), 0 - f(0), f(-0f) + 0, f(0) * -1, 1 / f(-0f)});
        Check.that(d(0) == d(-0.0) && f(0) == f(-0f) && !(d(-0.0) < 0), "the zeros compare equal");
    }

    static void testFloatingRemainderTruncates() {
        equal(new double[] {1.5, -1.5, -0.0, Double.NaN, Double.NaN, 3, 2},
                new double[] {d(5.5) % -2, d(-5.5) % 2, d(-4) % 2, d(1) % 0, d(1 / 0.0) % 2, 3 % d(1 / 0.0),
                d(0x1p1023) % 3});
        equal(new float[] {1.5f, -0f, Float.NaN, 2}, new float[] {f(5.5f) % -2, f(-4) % 2, f(1) % 0, f(0x1p127f) % 3});
    }

    static void testEachOperationRoundsOnce() {
        equal(0.0, d(1 + 0x1p-30) * d(1 - 0x1p-30) - 1, "multiply and add are not fused");
        equal(16777216f, f(16777216) + f(1) + f(1));
        equal(Double.MIN_VALUE, d(Double.MIN_NORMAL) * 0x1p-52, "subnormals are not flushed");
        equal(0.0, d(Double.MIN_VALUE) / 2);
        equal(new float[] {1 / 0f, -0f}, new float[] {(float) d(1e40), (float) d(-1e-60)});
    }
}
