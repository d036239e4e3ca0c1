package support;

import java.util.Random;

/** Seeded prose in an invented language, in which a few words are common and most are rare. */
public final class Text {
    private static final String[] SYLLABLES = {
        "an", "bel", "cor", "di", "en", "fal", "go", "har", "ing", "jo", "ka", "ly", "mer", "no", "pes", "tion"};
    private static final String[] WORDS = new String[2048];

    static {
        for (int i = 0; i < WORDS.length; i++) {
            StringBuilder word = new StringBuilder();
            for (int rest = i + SYLLABLES.length; rest > 0; rest /= SYLLABLES.length) {
                word.append(SYLLABLES[rest % SYLLABLES.length]);
            }
            WORDS[i] = word.toString();
        }
    }

    private Text() {}

    public static String word(Random random) {
        return WORDS[random.nextInt(1 + random.nextInt(1 + random.nextInt(WORDS.length)))];
    }

    public static String words(Random random, int count) {
        StringBuilder text = new StringBuilder(word(random));
        for (int i = 1; i < count; i++) {
            text.append(' ').append(word(random));
        }
        return text.toString();
    }
}
