// tenure-only
// flags: -Xmx48m
// stress-interval: 20000
package natives;

import static support.Check.equal;
import static support.Check.that;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import support.Check;
import support.Child;

/**
 * The reference for an intrinsic is the JDK's own Java code. A seeded run calls the methods with valid and invalid
 * arguments, and sums up each one's results, exceptions and effects; a child without intrinsics must get the same.
 */
public class IntrinsicsTest {
    static final int CALLS = 200;

    public static void main(String[] args) throws Exception {
        if (args.length == 1 && args[0].equals("--print")) {
            new Transcript().lines().forEach(System.out::println);
        } else {
            Check.run(IntrinsicsTest.class, args);
        }
    }

    static void testIntrinsicsAgreeWithTheJavaMethods() throws Exception {
        String[] expected = Child.run("-Xmx48m", "-XX:-UseIntrinsics", IntrinsicsTest.class.getName(), "--print")
                .exits(0).stdout.split("\n");
        List<String> actual = new Transcript().lines();
        equal(expected.length, actual.size());
        that(expected.length > 250, "every family of methods ran");
        for (int i = 0; i < expected.length; i++) {
            equal(expected[i], actual.get(i));
        }
    }

    static void testArraysTakeAllNaNsAsEqualAndZerosAsDifferent() {
        float[] floats = {1, Float.intBitsToFloat(0x7FC00001), 0f};
        double[] doubles = {1, Double.longBitsToDouble(0x7FF8000000000001L), 0d};
        that(Arrays.equals(floats, new float[] {1, Float.NaN, 0f}), "float NaNs are equal");
        that(Arrays.equals(doubles, new double[] {1, Double.NaN, 0d}), "double NaNs are equal");
        equal(2, Arrays.mismatch(floats, new float[] {1, Float.NaN, -0f}));
        equal(0, Arrays.mismatch(doubles, 2, 3, new double[] {-0d}, 0, 1));
    }

    static void testLatin1LiteralsOfEachLength() {
        for (String literal : List.of("\u00e9", "ab\u00e9", "abc\u00e9", "abcde\u00e9", "abcdefgh\u00e9", "abcdefghijklmnopq\u00e9")) {
            for (int i = 0; i < literal.length(); i++) {
                equal(i == literal.length() - 1 ? 0xE9 : 'a' + i, (int) literal.charAt(i));
            }
        }
    }

    static void testSearchesGoOnPastWhatOneCallTakes() {
        String text = "a".repeat(5_000_000) + "ba";
        equal(5_000_000, text.indexOf('b'));
        equal(4_999_970, text.indexOf("a".repeat(30) + "ba"));
        equal(-1, text.lastIndexOf("aca"));
    }

    /** BigDecimal's remainder is exact too. Near a multiple of the divisor, the rounded quotient is one too many. */
    static void testRemaindersAreExact() {
        Samples samples = new Samples();
        for (int i = 0; i < 5 * CALLS; i++) {
            double y = samples.anyDouble();
            double x = i % 2 == 0 ? samples.anyDouble() : Math.nextAfter(y * samples.anyLong(), i % 4 == 1 ? 0 : y);
            if (!Double.isFinite(x) || !Double.isFinite(y) || y == 0) {
                equal(Double.isFinite(x) && Double.isInfinite(y) ? x : Double.NaN, x % y);
            } else if (Math.abs(Math.getExponent(x) - Math.getExponent(y)) < 100 || i % 20 == 0) {
                equal(Math.copySign(new BigDecimal(x).remainder(new BigDecimal(y)).doubleValue(), x), x % y);
            }
        }
    }

    static void testMathIsWithinItsBoundOfStrictMath() {
        Samples samples = new Samples();
        for (int i = 0; i < 5 * CALLS; i++) {
            double x = samples.anyDouble();
            double y = samples.anyDouble();
            near(StrictMath.sin(x), Math.sin(x));
            near(StrictMath.cos(x), Math.cos(x));
            near(StrictMath.tan(x), Math.tan(x));
            near(StrictMath.exp(x), Math.exp(x));
            near(StrictMath.log(x), Math.log(x));
            near(StrictMath.pow(x, y), Math.pow(x, y));
        }
    }

    /** Each is within an ulp of the exact result, so they are the same or neighbours. */
    static void near(double expected, double actual) {
        if (!Double.isFinite(expected) || expected == 0 || Math.abs(expected - actual) > Math.ulp(expected)) {
            equal(expected, actual);
        }
    }

    static class Transcript {
        final Samples samples = new Samples();
        final List<String> lines = new ArrayList<>();
        long sum;

        List<String> lines() throws Exception {
            callAll(String.class, "length isEmpty charAt codePointAt equals hashCode compareTo startsWith endsWith"
                    + " regionMatches equalsIgnoreCase indexOf lastIndexOf substring trim replace getChars toCharArray"
                    + " concat copyValueOf");
            callAll(StringBuilder.class, "append charAt length setLength toString");
            callAll(StringBuffer.class, "append");
            callAll(Character.class, "isDigit isUpperCase isLowerCase isLetter isLetterOrDigit isWhitespace toLowerCase"
                    + " toUpperCase digit valueOf");
            callAll(Arrays.class, "fill copyOf copyOfRange equals mismatch compareUnsigned hashCode");
            callAll(Objects.class, "checkIndex checkFromToIndex checkFromIndexSize requireNonNull");
            for (Class<?> box : List.of(Integer.class, Long.class, Float.class, Double.class)) {
                callAll(box, "bitCount numberOfLeadingZeros numberOfTrailingZeros rotateLeft rotateRight reverseBytes"
                        + " compare compareUnsigned valueOf toString floatToIntBits doubleToLongBits");
            }
            callAll(Math.class, "min max abs multiplyHigh sqrt floor ceil rint fma addExact subtractExact multiplyExact");
            callAll(StrictMath.class, "sin cos tan asin acos atan atan2 log log10 sinh cosh tanh expm1 log1p sqrt");
            callAll(System.class, "arraycopy");
            lookUp(new HashMap<>());
            lookUp(new ConcurrentHashMap<>());
            compareLongTexts();
            printReals();
            concatenate();
            encode();
            calculate();
            digest();
            return lines;
        }

        void finish(String subject) {
            lines.add(subject + " " + sum);
            sum = 0;
        }

        void record(Object value) {
            if (value == null || !value.getClass().isArray()) {
                String text = value instanceof StringBuilder builder ? builder.capacity() + ":" + builder : "" + value;
                for (int i = 0; i < text.length(); i++) {
                    sum = sum * 1_000_003 + text.charAt(i);
                }
                // A string in the wrong coder has the right characters, but equals no other.
                sum = sum * 3 + (text.equals(new String(text.toCharArray())) ? 1 : 2);
                return;
            }
            record(value.getClass());
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
                sum = sum * 1_000_003 + Objects.hashCode(java.lang.reflect.Array.get(value, i));
            }
        }

        void callAll(Class<?> holder, String names) throws Exception {
            Set<String> wanted = Set.of(names.split(" "));
            Method[] methods = holder.getMethods();
            Arrays.sort(methods, Comparator.comparing(Method::toString));
            for (Method method : methods) {
                if (wanted.contains(method.getName()) && Arrays.stream(method.getParameterTypes()).allMatch(Samples::has)
                        && Modifier.isPublic(method.getDeclaringClass().getModifiers())) {
                    for (int i = 0; i < CALLS; i++) {
                        call(holder, method);
                    }
                    finish(method.toString());
                }
            }
        }

        void call(Class<?> holder, Method method) throws Exception {
            boolean takesIndexes = holder != Math.class && holder.getSuperclass() != Number.class && holder != Character.class;
            Object receiver = Modifier.isStatic(method.getModifiers()) ? null : samples.nonNull(holder, false);
            Object[] arguments = samples.arguments(method.getParameterTypes(), takesIndexes);
            try {
                Object result = method.invoke(receiver, arguments);
                record(result);
                record(result == receiver && !(result instanceof Number));
            } catch (InvocationTargetException thrown) {
                record(thrown.getCause());
            }
            record(receiver);
            for (Object argument : arguments) {
                record(argument);
            }
        }

        void lookUp(Map<Object, Integer> map) {
            List<Object> keys = new ArrayList<>();
            for (int i = 0; i < 10 * CALLS; i++) {
                Object key = samples.key();
                key.hashCode();
                record(map.get(key));
                record(i % 3 == 0 ? map.remove(key) : map.put(key, i));
                keys.add(key);
                try {
                    record(map.containsKey(keys.get(i + 2 - samples.below(20))));
                } catch (IndexOutOfBoundsException thrown) {
                    record(thrown);
                }
            }
            finish(map.getClass().getName());
        }

        /** Texts of several vectors, which differ in one place. */
        void compareLongTexts() {
            for (int i = 0; i < 5 * CALLS; i++) {
                String text = samples.text().repeat(samples.below(8)) + samples.text().repeat(samples.below(3)) + "@[";
                int at = samples.below(text.length());
                char[] units = text.toCharArray();
                units[at] ^= 1 << samples.below(9);
                String changed = new String(units);
                String part = changed.substring(at, Math.min(at + 1 + samples.below(20), units.length));
                int start = samples.below(units.length + 4) - 2;
                record(new int[] {changed.indexOf(part), changed.indexOf(part, start), changed.lastIndexOf(part),
                    changed.lastIndexOf(part, start), text.indexOf(part), changed.indexOf(units[at]),
                    changed.indexOf(units[at], start), changed.lastIndexOf(units[at], start), text.compareTo(changed),
                    text.compareTo(text.substring(0, at)), changed.hashCode(), Arrays.hashCode(units),
                    Arrays.hashCode(changed.getBytes(StandardCharsets.UTF_8))});
                record(text.equalsIgnoreCase(changed));
                record(StandardCharsets.US_ASCII.encode(CharBuffer.wrap(units)).array());
            }
            finish("long texts");
        }

        /** Round decimals and their neighbours, where the digits stop early or run on. */
        void printReals() {
            for (int i = 0; i < 10 * CALLS; i++) {
                double value = samples.anyLong() / Math.pow(i % 5 == 0 ? 2 : 10, samples.below(20));
                record(value + " " + Math.nextUp(value) + " " + Math.nextDown((float) value) + " " + (float) value);
            }
            finish("reals");
        }

        void concatenate() {
            for (int i = 0; i < CALLS; i++) {
                String text = i % 10 == 0 ? null : samples.text();
                record(text + samples.text());
                record("<" + text + "\u00e9" + samples.anyLong() + samples.text() + (int) samples.anyLong());
                record((int) samples.anyLong() + "\u20ac" + samples.anyLong() + text);
            }
            finish("concatenation");
        }

        void encode() {
            for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                for (int i = 0; i < CALLS; i++) {
                    String text = samples.text() + samples.text();
                    byte[] bytes = text.getBytes(charset);
                    record(bytes);
                    record(new String(bytes, charset));
                    record(charset.decode(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8))));
                    record(charset.encode(CharBuffer.wrap(text.toCharArray())).array());
                }
                finish(charset.name());
            }
        }

        void calculate() {
            for (int i = 0; i < CALLS / 2; i++) {
                BigInteger x = samples.big(i % 20 == 0 ? 9000 : 1200);
                BigInteger y = samples.big(700);
                int shift = samples.below(100);
                for (BigInteger result : List.of(x.add(y), x.subtract(y), x.multiply(y), x.pow(2), x.shiftLeft(shift),
                        x.shiftRight(shift), x.divide(y.setBit(0)), x.mod(y.abs().setBit(0)),
                        x.modPow(samples.big(24).abs(), y.abs().setBit(0)))) {
                    record(result.toByteArray());
                }
            }
            finish("BigInteger");
            for (int i = 0; i < CALLS; i++) {
                BigInteger unscaled = samples.big(i % 3 == 0 ? 4 : 70).multiply(BigInteger.TEN.pow(samples.below(36)));
                BigDecimal x = new BigDecimal(unscaled, i % 50 == 0 ? Integer.MIN_VALUE + 9 : samples.below(40) - 5);
                try {
                    for (BigDecimal result : List.of(x.stripTrailingZeros(),
                            x.divide(BigDecimal.valueOf(1 + samples.below(16)), MathContext.DECIMAL128))) {
                        record(List.of(result.toString(), result.precision(), result.unscaledValue(), result.hashCode(),
                                result == BigDecimal.valueOf(result.signum())).toString());
                    }
                } catch (ArithmeticException e) {
                    record(e.toString());
                }
            }
            finish("BigDecimal");
            for (String language : "und en de sv fa ar he".split(" ")) {
                DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.forLanguageTag(language));
                record("" + symbols.getPercent() + symbols.getPerMill() + symbols.getMinusSign());
            }
            finish("DecimalFormatSymbols");
        }

        void digest() throws Exception {
            for (int i = 0; i < CALLS / 10; i++) {
                byte[] bytes = samples.big(4000).toByteArray();
                int start = samples.below(bytes.length);
                for (String algorithm : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
                    MessageDigest digest = MessageDigest.getInstance(algorithm);
                    digest.update(bytes, start, bytes.length - start);
                    record(digest.digest());
                }
                for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
                    checksum.update(start);
                    checksum.update(bytes, start, bytes.length - start);
                    checksum.update(ByteBuffer.allocateDirect(bytes.length).put(bytes).position(start));
                    record(checksum.getValue());
                }
            }
            finish("digests and checksums");
        }
    }
}
