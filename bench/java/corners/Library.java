package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;

/** Everyday uses of numbers and arrays. */
final class Library {
    static final Map<String, Feature> FEATURES = Map.of(
        "decimals", count -> () -> IntStream.rangeClosed(1, count).mapToObj(BigDecimal::valueOf)
            .reduce(BigDecimal.ONE, (a, b) -> a.add(a.divide(b, MathContext.DECIMAL128))).hashCode(),
        "bit-counts", Library::bitCounts,
        "rounding", Library::rounding,
        "short-copies", Library::shortCopies,
        "short-checksums", Library::shortChecksums,
        "adler-checksums", Library::adlerChecksums,
        "float-ranges", Library::floatRanges,
        "remainders", Library::remainders,
        "enum-values", count -> () -> IntStream.range(0, count).map(i -> DayOfWeek.values()[i % 7].getValue()).sum(),
        "matrices", count -> () -> IntStream.range(0, count).map(i -> new int[3 + i % 2][4][2].length).sum());

    private Library() {}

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

    private static Round floatRanges(int count) {
        double[] values = new Random(count).doubles(10L * count, -1e6, 1e6).toArray();
        return () -> {
            double least = 0;
            double greatest = 0;
            for (double value : values) {
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
            return (long) (greatest - least);
        };
    }

    private static Round remainders(int count) {
        double[] values = new Random(count).doubles(10L * count, -1e6, 1e6).toArray();
        return () -> {
            double sum = 0;
            for (double value : values) {
                sum += value % 360;
            }
            return (long) sum;
        };
    }

    private static Round adlerChecksums(int count) {
        byte[] bytes = InputOutput.noise(100 * count);
        return () -> {
            Adler32 adler = new Adler32();
            adler.update(bytes);
            return adler.getValue();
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
