// flags: -Xmx32m
package gc;

import static support.Check.same;
import static support.Check.that;

import java.lang.ref.WeakReference;
import support.Check;
import support.Threads;

/** JVMS 5.1: equal interned strings are one object, and the table keeps none of them alive. */
public class InternTest {
    public static void main(String[] args) {
        Check.run(InternTest.class, args);
    }

    static String fresh(String text) {
        return new String(text.toCharArray());
    }

    static void testLiteralsAreInterned() {
        String[] literals = {"", "plain", "\0", "\u00ff", "\u4e16\ud800"};
        Garbage.untilCollected();
        System.gc();
        for (String literal : literals) {
            same(literal, fresh(literal).intern());
        }
        same("true", Boolean.toString(true));
        same("testLiteralsAreInterned", new Throwable().getStackTrace()[0].getMethodName());
    }

    static void testFirstStringInternedBecomesTheLiteral() {
        String built = "built ".concat("first");
        same(built, built.intern());
        same(built, "built first");
    }

    static void testEqualHashesAndEqualBytesDoNotConfuse() {
        that(fresh("Aa").intern() != fresh("BB").intern(), "equal hashes");
        that(fresh("\u4141").intern() != fresh("AA").intern(), "equal bytes in two encodings");
    }

    static void testUnreachableStringsLeaveTheTable() {
        WeakReference<String> weak = new WeakReference<>("short".concat("-lived").intern());
        System.gc();
        same(null, weak.get());
        String padding = "x".repeat(4000);
        for (int i = 0; i < 20_000; i++) {
            Garbage.sink = Integer.toString(i).concat(padding).intern();
        }
    }

    static void testRacingThreadsGetOneString() throws Exception {
        String[][] seen = new String[3][10_000];
        Threads.inParallel(3, thread -> java.util.Arrays.setAll(seen[thread], i -> Integer.toString(i, 36).intern()));
        System.gc();
        for (int i = 0; i < seen[0].length; i++) {
            for (String[] strings : seen) {
                same(strings[i], fresh(strings[i]).intern());
            }
        }
    }
}
