package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Everyday uses of text, numbers and arrays. */
final class Library {
    static final Map<String, Feature> FEATURES = Map.of(
        "regex", Library::regex,
        "formatting", count -> () -> IntStream.range(0, count)
            .map(i -> String.format(Locale.ROOT, "%s: %5d, %.2f", "row", i, i / 7.0).length()).sum(),
        "char-loops", Library::charLoops,
        "decimals", count -> () -> IntStream.rangeClosed(1, count).mapToObj(BigDecimal::valueOf)
            .reduce(BigDecimal.ONE, (a, b) -> a.add(a.divide(b, MathContext.DECIMAL128))).hashCode(),
        "bit-counts", Library::bitCounts,
        "rounding", Library::rounding,
        "short-copies", Library::shortCopies,
        "short-checksums", Library::shortChecksums,
        "matrices", count -> () -> IntStream.range(0, count).map(i -> new int[3 + i % 2][4][2].length).sum());

    private Library() {}

    private static Round regex(int count) {
        Pattern address = Pattern.compile("\\b([a-z]+\\d*)@(\\w+)\\.(example|test)\\b");
        String text = IntStream.range(0, count).mapToObj(i -> "write to user" + i + "@host.example, or not")
            .collect(Collectors.joining("\n"));
        return () -> address.matcher(text).replaceAll("$2:$1").hashCode();
    }

    private static Round charLoops(int count) {
        String[] words = new Random(count).ints(10L * count).mapToObj(i -> Integer.toString(i, 36))
            .toArray(String[]::new);
        return () -> {
            long sum = 0;
            for (String word : words) {
                for (int i = 0; i < word.length(); i++) {
                    sum += word.charAt(i) ^ i;
                }
            }
            return sum;
        };
    }

    private static Round bitCounts(int count) {
        long[] words = new Random(count).longs(100L * count).toArray();
        return () -> {
            int sum = 0;
            for (long word : words) {
                sum += Long.bitCount(word);
            }
            return sum;
        };
    }

    private static Round rounding(int count) {
        double[] values = new Random(count).doubles(100L * count, -1e6, 1e6).toArray();
        return () -> {
            long sum = 0;
            for (double value : values) {
                sum += Math.round(value);
            }
            return sum;
        };
    }

    private static Round shortCopies(int count) {
        byte[] from = InputOutput.noise(100 * count);
        byte[] to = new byte[from.length];
        return () -> {
            for (int i = 0; i < from.length - 16; i += 8) {
                System.arraycopy(from, i, to, i + 1, from[i] & 15);
            }
            return Arrays.mismatch(from, to);
        };
    }

    private static Round shortChecksums(int count) {
        byte[] bytes = InputOutput.noise(100 * count);
        return () -> {
            CRC32 crc = new CRC32();
            for (int i = 0; i < bytes.length; i += 20) {
                crc.update(bytes, i, 20);
            }
            return crc.getValue();
        };
    }
}
