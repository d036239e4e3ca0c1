// stress-interval: 20000
package library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.io.ByteArrayOutputStream;
import java.nio.CharBuffer;
import java.util.Random;
import support.Check;

/** String methods that a VM may replace with its own code agree with plain loops, in both encodings. */
public class StringTest {
    /** Some pairs differ in one byte only, and the bytes of others match when read at an odd offset. */
    static final String[] ALPHABETS = {"ab", "a\0\u007f", "a\u0080\u00ff", "a\u0161\u6100", "\u0100\u0001\u0101",
            "a\u00ff\uffff"};

    interface Property {
        void check(char[] first, char[] second, Random random) throws Exception;
    }

    public static void main(String[] args) {
        Check.run(StringTest.class, args);
    }

    /** Pairs of lengths that straddle vector widths; the second is a slice of the first, often with one change. */
    static void forAll(Property property) throws Exception {
        Random random = new Random(1);
        for (int trial = 0; trial < 1500; trial++) {
            String alphabet = ALPHABETS[trial % ALPHABETS.length];
            char[] first = new char[random.nextInt(70)];
            for (int i = 0; i < first.length; i++) {
                first[i] = alphabet.charAt(random.nextInt(trial % 5 == 0 && i < first.length - 1
                    ? 1 : alphabet.length()));
            }
            int from = random.nextBoolean() ? 0 : random.nextInt(first.length + 1);
            int to = random.nextBoolean() ? first.length : from + random.nextInt(first.length - from + 1);
            char[] second = java.util.Arrays.copyOfRange(first, from, to);
            if (second.length > 0 && random.nextBoolean()) {
                second[random.nextInt(second.length)] = ALPHABETS[random.nextInt(ALPHABETS.length)].charAt(1);
            }
            property.check(first, second, random);
        }
    }

    static int compare(char[] first, char[] second) {
        for (int i = 0; i < Math.min(first.length, second.length); i++) {
            if (first[i] != second[i]) {
                return first[i] - second[i];
            }
        }
        return first.length - second.length;
    }

    static boolean occursAt(char[] text, char[] part, int at) {
        for (int i = 0; i < part.length; i++) {
            if (at + i >= text.length || text[at + i] != part[i]) {
                return false;
            }
        }
        return true;
    }

    static int find(char[] text, char[] part, int from, int step) {
        for (int at = from; at >= 0 && at <= text.length; at += step) {
            if (occursAt(text, part, at)) {
                return at;
            }
        }
        return -1;
    }

    static void testComparisonAndHashing() throws Exception {
        forAll((first, second, random) -> {
            String text = new String(first);
            String other = new String(second);
            equal(compare(first, second), text.compareTo(other));
            equal(compare(second, first), other.compareTo(text));
            equal(compare(first, second) == 0, text.equals(other));
            equal(occursAt(first, second, 0), text.startsWith(other));
            int hash = 0;
            for (char c : first) {
                hash = 31 * hash + c;
            }
            equal(hash, text.hashCode());
        });
        that(!"AA".equals("\u4141") && !"a".equals(null) && !"a".equals((Object) new StringBuilder("a")),
                "only equal strings are equal");
    }

    static void testSearching() throws Exception {
        forAll((first, second, random) -> {
            String text = new String(first);
            String part = new String(second);
            int from = random.nextInt(first.length + 5) - 2;
            int start = Math.max(0, Math.min(from, first.length));
            char[] one = {second.length > 0 ? second[second.length - 1] : '\u0161'};
            equal(new int[] {find(first, second, 0, 1), find(first, second, start, 1),
                    find(first, second, first.length, -1),
                        find(first, second, start, 1), find(first, one, start, 1), find(first, one, first.length, -1)},
                    new int[] {text.indexOf(part), text.indexOf(part, from), text.lastIndexOf(part),
                        new StringBuilder(text).indexOf(part, from), text.indexOf(one[0], from),
                        text.lastIndexOf(one[0])});
        });
        equal(new int[] {1, -1, -1, -1}, new int[] {"a\ud83d\ude00".indexOf(0x1f600), "a".indexOf(0x10061),
                "\u00ff".indexOf(-1), "\uffff".indexOf(-1)});
    }

    static void testCopyingBetweenEncodings() throws Exception {
        forAll((first, second, random) -> {
            String joined = new StringBuilder().append(first).append(new String(second)).toString();
            equal(joined, new String(first).concat(new String(second)));
            equal(new String(second), joined.substring(first.length));
            equal(first, new String(first).toCharArray());
            char[] copy = new char[second.length + 2];
            joined.getChars(first.length, joined.length(), copy, 1);
            that(copy[0] == 0 && copy[copy.length - 1] == 0 && occursAt(copy, second, 1),
                    "exactly the range is written");
            for (int i = 0; i < first.length; i++) {
                that(joined.charAt(i) == first[i], "charAt");
            }
        });
    }

    static byte[] narrow(char[] text, int limit) {
        byte[] bytes = new byte[text.length];
        for (int i = 0; i < text.length; i++) {
            bytes[i] = (byte) (text[i] <= limit ? text[i] : '?');
        }
        return bytes;
    }

    static void testCharsets() throws Exception {
        forAll((first, second, random) -> {
            String text = new String(first);
            ByteArrayOutputStream utf8 = new ByteArrayOutputStream();
            for (char c : first) {
                utf8.write(c < 0x80 ? new byte[] {(byte) c} : c < 0x800
                    ? new byte[] {(byte) (0xc0 | c >> 6), (byte) (0x80 | c & 63)}
                        : new byte[] {(byte) (0xe0 | c >> 12), (byte) (0x80 | c >> 6 & 63), (byte) (0x80 | c & 63)});
            }
            equal(utf8.toByteArray(), text.getBytes(UTF_8));
            equal(text, new String(utf8.toByteArray(), UTF_8));
            equal(text, UTF_8.decode(UTF_8.encode(CharBuffer.wrap(first))).toString());
            equal(narrow(first, 0xff), text.getBytes(ISO_8859_1));
            equal(narrow(first, 0x7f), text.getBytes(US_ASCII));
            equal(java.nio.ByteBuffer.wrap(narrow(first, 0xff)), ISO_8859_1.encode(CharBuffer.wrap(first)));
        });
    }

    static void testBoundsAndNulls() {
        for (String text : new String[] {"abc", "ab\u4e16"}) {
            for (int index : new int[] {-1, 3, Integer.MIN_VALUE, 1 << 30}) {
                throwsExactly(StringIndexOutOfBoundsException.class, () -> text.charAt(index));
                throwsExactly(StringIndexOutOfBoundsException.class, () -> new StringBuilder(text).charAt(index));
            }
            throwsExactly(StringIndexOutOfBoundsException.class, () -> text.getChars(0, 3, new char[3], 1));
            throwsExactly(NullPointerException.class, () -> text.compareTo(null));
            throwsExactly(NullPointerException.class, () -> text.indexOf(null));
        }
        throwsExactly(StringIndexOutOfBoundsException.class, "String index out of range: 3", () -> "abc".charAt(3));
    }
}
