package corners;

import static java.nio.charset.StandardCharsets.UTF_16;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Turning other things into strings. */
final class Conversions {
    static final Map<String, Feature> FEATURES = Map.of(
        "hex-digits", Conversions::hexDigits,
        "utf16-text", Conversions::utf16Text,
        "char-arrays", Conversions::charArrays,
        "legacy-dates", Conversions::legacyDates,
        "record-texts", count -> () -> IntStream.range(0, count)
            .map(i -> new Order(i, "tea", 3L * i).toString().hashCode()).sum());

    private record Order(int number, String item, long cents) {}

    private Conversions() {}

    private static Round hexDigits(int count) {
        byte[] bytes = InputOutput.noise(count);
        return () -> HexFormat.of().formatHex(bytes).hashCode();
    }

    private static Round utf16Text(int count) {
        String text = "an \u03b5 or so ".repeat(count);
        return () -> new String(text.getBytes(UTF_16), UTF_16).length();
    }

    private static Round charArrays(int count) {
        char[] chars = "plain text".repeat(count).toCharArray();
        return () -> new String(chars).hashCode();
    }

    private static Round legacyDates(int count) {
        SimpleDateFormat format = new SimpleDateFormat("EEE, dd MMM yyyy HH:mm:ss z", Locale.US);
        long[] times = new Random(count).longs(count, 0, 1L << 41).toArray();
        return () -> Arrays.stream(times).map(time -> format.format(new Date(time)).hashCode()).sum();
    }
}
