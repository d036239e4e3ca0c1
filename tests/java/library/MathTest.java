// stress-interval: 20000
package library;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.math.BigInteger;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongSupplier;
import support.Check;

/** Numeric methods that a VM may replace with its own code keep their specified corner cases. */
public class MathTest {
    static final double NAN = Double.NaN;
    static final double INFINITY = Double.POSITIVE_INFINITY;
    static final long[] LONGS = {0, 1, -1, 2, 0x80, 0x8000, 46341, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31,
            1L << 32,
        3037000500L, 0x0123456789abcdefL, Long.MAX_VALUE, Long.MIN_VALUE};

    public static void main(String[] args) {
        Check.run(MathTest.class, args);
    }

    static void testMinimumMaximumAndSigns() {
        equal(new double[] {-0.0, -0.0, 0.0, 0.0, NAN, NAN, NAN, NAN, 0.0, -0.0, -2},
                new double[] {Math.min(0.0, -0.0), Math.min(-0.0, 0.0),
            Math.max(0.0, -0.0), Math.max(-0.0, 0.0), Math.min(NAN, 1), Math.min(1, NAN), Math.max(NAN, 1),
            Math.max(1, NAN),
            Math.abs(-0.0), Math.signum(-0.0), Math.copySign(2, -0.0)});
        equal(new float[] {-0f, 0f, Float.NaN, Float.NaN, 0f},
                new float[] {Math.min(0f, -0f), Math.max(-0f, 0f), Math.min(1, Float.NaN), Math.max(Float.NaN, 1),
                Math.abs(-0f)});
        equal(new long[] {Integer.MIN_VALUE, Long.MIN_VALUE, -4, 1, -1},
                new long[] {Math.abs(Integer.MIN_VALUE), Math.abs(Long.MIN_VALUE), Math.floorDiv(-7, 2),
                Math.floorMod(-7, 2), Math.min(-1L, 1L << 40)});
    }

    static void testRounding() {
        equal(new double[] {-0.0, -1, -0.0, 2, 4, -0.0, 0x1p60, NAN},
                new double[] {Math.ceil(-.5), Math.floor(-.5), Math.floor(-0.0),
            Math.rint(2.5), Math.rint(3.5), Math.rint(-.4), Math.floor(0x1p60), Math.ceil(NAN)});
        equal(new long[] {0, 0, -2, 3, 0, Long.MAX_VALUE, (1L << 52) + 1, Integer.MIN_VALUE},
                new long[] {Math.round(Math.nextDown(.5)),
            Math.round(-.5), Math.round(-2.5), Math.round(2.5f), Math.round(NAN), Math.round(1e30),
            Math.round(0x1p52 + 1), Math.round(-1e30f)});
    }

    static void testExactlySpecifiedResults() {
        equal(new double[] {-0.0, NAN, 1.4142135623730951, -0x1p-60, NAN},
                new double[] {Math.sqrt(-0.0), Math.sqrt(-1), Math.sqrt(2), Math.fma(1 + 0x1p-30, 1 - 0x1p-30, -1),
                Math.fma(INFINITY, 0, 1)});
        equal(-0x1p-26f, Math.fma(1 + 0x1p-13f, 1 - 0x1p-13f, -1f));
        equal(new double[] {-INFINITY, NAN, 3, 0, 1, -0.0, NAN, -0.0},
                new double[] {Math.log(0), Math.log(-1), Math.log10(1000),
            Math.exp(-INFINITY), Math.exp(0), Math.sin(-0.0), Math.cos(INFINITY), Math.tan(-0.0)});
    }

    static void testPowerDiffersFromC() {
        equal(new double[] {NAN, NAN, NAN, 1, -INFINITY, NAN, 0.0, INFINITY, 1e15, -27},
                new double[] {Math.pow(1, NAN), Math.pow(1, INFINITY),
            Math.pow(-1, -INFINITY), Math.pow(NAN, 0), Math.pow(-0.0, -3), Math.pow(-8, 1 / 3.0), Math.pow(-0.0, .5),
            Math.pow(-INFINITY, .5),
            Math.pow(10, 15), Math.pow(-3, 3)});
    }

    static void testTranscendentalsStayCloseToStrictMath() {
        DoubleUnaryOperator[][] pairs = {{Math::sin, StrictMath::sin}, {Math::cos, StrictMath::cos},
                {Math::tan, StrictMath::tan},
            {Math::log, StrictMath::log}, {Math::log10, StrictMath::log10}, {Math::exp, StrictMath::exp}};
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            double x = Math.scalb(random.nextDouble(), random.nextInt(80) - 20);
            for (DoubleUnaryOperator[] pair : pairs) {
                double fast = pair[0].applyAsDouble(x);
                double strict = pair[1].applyAsDouble(x);
                that(fast == strict || Math.abs(fast - strict) <= 2 * Math.ulp(strict),
                    "each is within an ulp of the truth");
            }
        }
    }

    static void exact(BigInteger truth, int bits, LongSupplier operation) {
        if (truth.bitLength() < bits) {
            equal(truth.longValue(), operation.getAsLong());
        } else {
            throwsExactly(ArithmeticException.class, bits == 32 ? "integer overflow" : "long overflow",
                    operation::getAsLong);
        }
    }

    static void testExactArithmetic() {
        for (long a : LONGS) {
            for (long b : LONGS) {
                BigInteger x = BigInteger.valueOf(a);
                BigInteger y = BigInteger.valueOf(b);
                exact(x.add(y), 64, () -> Math.addExact(a, b));
                exact(x.subtract(y), 64, () -> Math.subtractExact(a, b));
                exact(x.multiply(y), 64, () -> Math.multiplyExact(a, b));
                equal(x.multiply(y).shiftRight(64).longValue(), Math.multiplyHigh(a, b));
                if (a == (int) a && b == (int) b) {
                    exact(x.add(y), 32, () -> Math.addExact((int) a, (int) b));
                    exact(x.multiply(y), 32, () -> Math.multiplyExact((int) a, (int) b));
                }
            }
        }
    }

    /** Ones, leading zeros, trailing zeros and the bytes reversed, for the low bits of a value. */
    static long[] bitFacts(long value, int width) {
        long[] facts = {0, width, width, 0};
        for (int bit = 0; bit < width; bit++) {
            if ((value >> bit & 1) != 0) {
                facts[0]++;
                facts[1] = width - 1 - bit;
                facts[2] = Math.min(facts[2], bit);
                facts[3] |= 1L << (bit ^ (width - 8));
            }
        }
        return facts;
    }

    static void testBitOperations() {
        for (long j : LONGS) {
            int i = (int) j;
            equal(bitFacts(j, 64), new long[] {Long.bitCount(j), Long.numberOfLeadingZeros(j),
                    Long.numberOfTrailingZeros(j), Long.reverseBytes(j)});
            equal(bitFacts(i, 32),
                    new long[] {Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i),
                Integer.reverseBytes(i) & 0xffffffffL});
            equal(new long[] {(short) bitFacts(i, 16)[3], bitFacts(i, 16)[3]},
                    new long[] {Short.reverseBytes((short) i), Character.reverseBytes((char) i)});
        }
    }

    static void testOnlyRawBitsKeepANaNsPayload() {
        equal(0xfff8000000000123L, Double.doubleToRawLongBits(Double.longBitsToDouble(0xfff8000000000123L)));
        equal(0x7ff8000000000000L, Double.doubleToLongBits(Double.longBitsToDouble(0xfff8000000000123L)));
        equal(0xffc00123, Float.floatToRawIntBits(Float.intBitsToFloat(0xffc00123)));
        equal(0x7fc00000, Float.floatToIntBits(Float.intBitsToFloat(0xffc00123)));
    }

    static void testBigIntegerProducts() {
        Random random = new Random(1);
        for (int bits = 31; bits < 1100; bits += 97) {
            BigInteger x = new BigInteger(bits, random);
            BigInteger allOnes = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            equal(x.shiftLeft(bits).subtract(x), x.multiply(allOnes));
            equal(x.multiply(x.add(BigInteger.ONE)).subtract(x), x.pow(2));
            equal(x.pow(5).mod(allOnes), x.modPow(BigInteger.valueOf(5), allOnes));
        }
    }
}
