package kernels;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Builds, searches, splits, compares, converts and encodes strings of one and two bytes a character. */
public final class Strings extends Kernel {
    private static final String[] NAMES = {"alpha", "beta", "gamma ray", "d\u00e9lta", "\u03b5psilon"};

    @Override
    long round(int seed) {
        long sum = 0;
        String previous = "";
        for (int i = 0; i < 100; i++) {
            StringBuilder builder = new StringBuilder();
            for (int field = 0; field < 4; field++) {
                builder.append(NAMES[(i + field * i) % NAMES.length]).append('=').append(seed + i * field).append(',');
            }
            String line = "row " + i + ": " + builder;
            for (String field : line.split(",")) {
                sum += Integer.parseInt(field.substring(field.indexOf('=') + 1));
            }
            byte[] encoded = line.toUpperCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8);
            sum += new String(encoded, StandardCharsets.UTF_8).hashCode() + line.indexOf("ray")
                + line.replace('a', 'o').compareTo(previous) + (line.equals(previous) ? 1 : 0);
            for (int at = 0; at < line.length(); at++) {
                sum += Character.isLetter(line.charAt(at)) ? 1 : 0;
            }
            previous = line;
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new Strings().run(args);
    }
}
