package natives;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Random;

/** Seeded arguments, drawn from few enough values that strings match and arrays agree, and often at an edge. */
class Samples {
    static final String[] ALPHABETS = {"ab", "a\tb ", "aAbB\0", "a\u00e9\u00c9\u00ff", "ab\u0161\u6100", "a\ud83d\ude00"};
    static final long[] EDGES = {0, 1, -1, 127, 128, -128, -129, 255, 256, 0xFFFF, 0x1F600, 999_999_999, 1_000_000_000,
            Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 1, -1, 2.5, -3, Double.NaN, Double.MIN_VALUE, Double.MAX_VALUE,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    final Random random = new Random(17);

    static boolean has(Class<?> type) {
        return type.isPrimitive() || type.isArray() || type.isAssignableFrom(String.class);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    long anyLong() {
        return switch (below(3)) {
            case 0 -> EDGES[below(EDGES.length)];
            case 1 -> below(140);
            default -> random.nextLong() >> below(64);
        };
    }

    double anyDouble() {
        return below(3) == 0 ? REALS[below(REALS.length)] : Math.scalb(random.nextDouble() - 0.5, below(16) - 4);
    }

    /** No value between small and impossible, since it may be taken for a length. */
    int index() {
        return switch (below(16)) {
            case 0 -> below(2) == 0 ? -1 : Integer.MIN_VALUE;
            case 1 -> Integer.MAX_VALUE;
            case 2, 3 -> character();
            case 4, 5, 6 -> below(40);
            default -> below(5);
        };
    }

    char character() {
        String alphabet = ALPHABETS[below(ALPHABETS.length)];
        return (char) Math.min(alphabet.charAt(below(alphabet.length())), 0x161);
    }

    int length() {
        return below(below(2) == 0 ? 4 : 40);
    }

    String text() {
        String alphabet = ALPHABETS[below(ALPHABETS.length)];
        char[] chars = new char[length()];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = alphabet.charAt(below(alphabet.length()));
        }
        return new String(chars);
    }

    /** Many of these share a hash, within a class and across classes. */
    Object key() {
        return switch (below(6)) {
            case 0 -> below(40) * 2048;
            case 1 -> ((long) below(20) << 32 | below(20)) * 2048;
            case 2 -> Integer.toBinaryString(below(32)).replace("0", "Aa").replace("1", "BB");
            case 3 -> Thread.State.values()[below(6)];
            case 4 -> key().getClass();
            default -> text();
        };
    }

    /** Has long runs of ones and zeros, along which carries travel. */
    BigInteger big(int maxBits) {
        BigInteger value = new BigInteger(1 + below(maxBits), random);
        if (below(3) == 0) {
            value = BigInteger.ONE.shiftLeft(32 * below(maxBits / 32 + 1)).subtract(BigInteger.valueOf(below(3)));
        }
        return below(4) == 0 ? value.negate() : value;
    }

    Object[] arguments(Class<?>[] types, boolean takesIndexes) {
        Object[] arguments = new Object[types.length];
        boolean isCopy = types.length == 5 && types[0] == Object.class;
        Class<?> arrayType = new Class<?>[] {byte[].class, char[].class, int[].class, long[].class, Object[].class}[below(5)];
        for (int i = 0; i < types.length; i++) {
            Class<?> type = isCopy && types[i] == Object.class && below(10) > 0 ? arrayType : types[i];
            arguments[i] = type.isPrimitive() || below(20) > 0 ? nonNull(type, takesIndexes) : null;
        }
        if (isCopy && below(3) == 0) {
            arguments[2] = arguments[0];
        }
        return arguments;
    }

    Object nonNull(Class<?> type, boolean takesIndexes) {
        if (type.isArray()) {
            return array(type.getComponentType());
        }
        return switch (type.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) anyLong();
            case "short" -> (short) anyLong();
            case "char" -> takesIndexes ? character() : (char) anyLong();
            case "int" -> takesIndexes ? index() : (int) anyLong();
            case "long", "Long" -> anyLong();
            case "Integer" -> (int) anyLong();
            case "float", "Float" -> (float) anyDouble();
            case "double", "Double" -> anyDouble();
            case "StringBuilder" -> new StringBuilder(below(20)).append(text());
            case "StringBuffer" -> new StringBuffer(below(20)).append(text());
            case "Object" -> below(4) == 0 ? (Object) anyLong() : text();
            default -> text();
        };
    }

    /** Mostly zeros, so that two arrays have long common prefixes. */
    Object array(Class<?> element) {
        Class<?> actual = element == Object.class && below(2) == 0 ? String.class : element;
        Object array = Array.newInstance(actual, length());
        for (int i = below(3) * Array.getLength(array) / 2; i < Array.getLength(array); i++) {
            Array.set(array, i, nonNull(actual, actual == char.class));
        }
        return array;
    }
}
