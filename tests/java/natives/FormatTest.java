package natives;

import static support.Check.equal;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.util.Formatter;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import support.Check;
import support.Child;
import support.Scratch;

/** String.format, which has an intrinsic, against a Formatter, which has none. */
public class FormatTest {
    static final Random RANDOM = new Random(5);
    static final Locale[] LOCALES = Stream.of("de-DE", "ar-EG", "fr-CH", "en-u-rg-dezzzz", "th-TH-u-nu-thai", "ar-u-nu-latn")
            .map(Locale::forLanguageTag).toArray(Locale[]::new);

    public static final class Commas extends DecimalFormatSymbolsProvider {
        @Override
        public DecimalFormatSymbols getInstance(Locale locale) {
            return new DecimalFormatSymbols(Locale.GERMANY);
        }

        @Override
        public Locale[] getAvailableLocales() {
            return new Locale[] {Locale.UK};
        }

        public static void main(String[] args) {
            new DecimalFormatSymbols(Locale.UK);
            for (int i = 0; i < 3; i++) {
                System.out.print(String.format(Locale.UK, "%.1f ", 1.23));
            }
        }
    }

    public static void main(String[] args) {
        Check.run(FormatTest.class, args);
    }

    @SafeVarargs
    static <T> T pick(T... choices) {
        return choices[RANDOM.nextInt(choices.length)];
    }

    static String outcome(Supplier<Object> call) {
        try {
            return call.get().toString();
        } catch (RuntimeException e) {
            return e.toString();
        }
    }

    static void check(Locale locale, String format, Object... values) {
        equal(outcome(() -> new Formatter(locale).format(format, values)),
                outcome(() -> String.format(locale, format, values)), format);
    }

    static Object value() {
        long bits = RANDOM.nextLong() >> RANDOM.nextInt(64);
        return pick((Object) bits, (int) bits, bits / 8.0, bits / 1000.0, Math.scalb(RANDOM.nextGaussian(), (int) bits % 40),
                pick("", "caf\u00e9", "-x", "\u03c0", "y".repeat(700)),
                pick(null, Long.MIN_VALUE, Integer.MIN_VALUE, -0.0, Double.NaN, -1 / 0.0, 1.5f, (short) -1, 'c'));
    }

    static String specifier() {
        return "%" + pick("", "", "", "", "-", "0", pick("00", "-0", "0-", ",", "+", "1$", "<"))
                + pick("", "", "1", "7", "25", pick("1023", "99999999999"))
                + pick("", "", "", pick(".0", ".2", ".02", ".9", ".10", ".")) + pick("s", "d", "x", "f", "f", pick("n", "%", "X", "\u0164", ""));
    }

    static void testSeededFormatsAndMistakes() {
        for (int i = 0; i < 6000; i++) {
            Locale locale = pick(Locale.ROOT, Locale.US, null, pick(LOCALES));
            check(locale, pick("", "a ", "\u00e9", "\u0125\u0173", "%%") + specifier() + pick("", "", "%n", " z", specifier()), value(), value());
        }
    }

    static void testDecimalsRoundHalfUpFromTheirShortestDigits() {
        for (int i = 0; i < 3000; i++) {
            double value = (RANDOM.nextLong() >> 20 + RANDOM.nextInt(44)) / Math.pow(10, RANDOM.nextInt(12));
            check(Locale.US, "%0" + (1 + i % 17) + "." + i % 10 + "f", value);
        }
        equal("1.01 -0.00 10.0", String.format(Locale.US, "%.2f %.2f %.1f", 1.005, -0.001, 9.96));
    }

    static void testMissingArguments() {
        check(Locale.US, "%s");
        check(Locale.US, "%s", (Object[]) null);
        check(Locale.US, null, 1);
    }

    static void testTheDefaultLocaleIsFollowed() {
        Locale before = Locale.getDefault(Locale.Category.FORMAT);
        Locale.setDefault(Locale.Category.FORMAT, Locale.US);
        equal("1.3 1.3", String.format("%.1f ", 1.26) + "%.1f".formatted(1.26));
        Locale.setDefault(Locale.Category.FORMAT, Locale.GERMANY);
        equal("1,3 1,3", String.format("%.1f ", 1.26) + "%.1f".formatted(1.26));
        Locale.setDefault(Locale.Category.FORMAT, before);
    }

    static void testChangedSymbolsDoNotChangeTheirLocale() {
        DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ITALY);
        symbols.setDecimalSeparator('!');
        new DecimalFormat("0.0\u2030", symbols).format(1.5);
        equal("1,3", String.format(Locale.ITALY, "%.1f", 1.26));
    }

    static void testTheUsersProviderIsFollowed() throws Exception {
        Scratch.file("provider/META-INF/services/java.text.spi.DecimalFormatSymbolsProvider", Commas.class.getName());
        String path = Scratch.path("provider") + ":" + System.getProperty("java.class.path");
        equal("1,2 1,2 1,2 ",
                Child.run("-Djava.locale.providers=SPI,CLDR", "-cp", path, Commas.class.getName()).exits(0).stdout);
    }
}
