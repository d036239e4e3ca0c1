package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Everyday uses of strings. */
final class Text {
    static final Map<String, Feature> FEATURES = Map.of(
        "regex", Text::regex,
        "formatting", count -> formatting(count, Locale.ROOT, "%s: %5d, %.2f"),
        "local-formatting", count -> formatting(count, Locale.GERMANY, "%s: %5d, %.2f \u20ac"),
        "char-loops", Text::charLoops,
        "searches", Text::searches,
        "long-hashes", Text::longHashes,
        "sorted-words", Text::sortedWords,
        "printing", Text::printing,
        "timestamps", Text::timestamps,
        "double-digits", Text::doubleDigits);

    private Text() {}

    private static String[] words(int count) {
        return new Random(count).ints(10L * count).mapToObj(i -> Integer.toString(i, 36)).toArray(String[]::new);
    }

    private static Round regex(int count) {
        Pattern address = Pattern.compile("\\b([a-z]+\\d*)@(\\w+)\\.(example|test)\\b");
        String text = IntStream.range(0, count).mapToObj(i -> "write to user" + i + "@host.example, or not")
            .collect(Collectors.joining("\n"));
        return () -> address.matcher(text).replaceAll("$2:$1").hashCode();
    }

    private static Round formatting(int count, Locale locale, String format) {
        return () -> IntStream.range(0, count).map(i -> String.format(locale, format, "row", i, i / 7.0).length()).sum();
    }

    private static Round charLoops(int count) {
        String[] words = words(count);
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

    private static Round searches(int count) {
        String[] words = words(count);
        String text = String.join(" ", words);
        String wideText = String.join("\u2003", words);
        return () -> text.indexOf(words[words.length - 1]) + wideText.indexOf(words[words.length - 1])
            + text.lastIndexOf(words[0]) + wideText.indexOf('#');
    }

    private static Round longHashes(int count) {
        byte[] text = String.join(" ", words(count)).getBytes(StandardCharsets.ISO_8859_1);
        return () -> new String(text, StandardCharsets.ISO_8859_1).hashCode() + Arrays.hashCode(text);
    }

    private static Round sortedWords(int count) {
        String[] words = words(count);
        return () -> new TreeSet<>(Arrays.asList(words)).first().length();
    }

    private static Round printing(int count) {
        String[] words = words(count);
        PrintStream output = new PrintStream(new BufferedOutputStream(OutputStream.nullOutputStream()));
        return () -> {
            for (String word : words) {
                output.println(word);
            }
            return output.checkError() ? 1 : 0;
        };
    }

    private static Round timestamps(int count) {
        DateTimeFormatter format =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneId.of("Europe/Paris"));
        long[] times = new Random(count).longs(count, 0, 1L << 41).toArray();
        return () -> Arrays.stream(times).map(time -> format.format(Instant.ofEpochMilli(time)).hashCode()).sum();
    }

    /** Prices and measurements. */
    private static Round doubleDigits(int count) {
        double[] values = new Random(count).doubles(count, 0, 1e5).toArray();
        return () -> Arrays.stream(values)
            .mapToLong(value -> Double.toString(value).charAt(0) + Double.toString(Math.rint(value) / 100).length()).sum();
    }
}
