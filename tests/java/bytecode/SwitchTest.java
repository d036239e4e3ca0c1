package bytecode;

import static support.Check.equal;

import java.util.concurrent.TimeUnit;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** tableswitch and lookupswitch, at every alignment and at the ends of the int range. */
public class SwitchTest {
    static final int MIN = Integer.MIN_VALUE;
    static final int MAX = Integer.MAX_VALUE;
    static final int[] PROBES = {MIN, MIN + 1, MIN + 2, MIN + 3, -2, -1, 0, 1, 2, 65536, MAX - 3, MAX - 2, MAX - 1,
            MAX};

    public static void main(String[] args) {
        Check.run(SwitchTest.class, args);
    }

    /** Checks that the instruction sends keys[0] to a, keys[1] to b, keys[2] to c and all else to none. */
    static void check(String instruction, int... keys) throws Throwable {
        String[] targets = {"a: iconst_0; ireturn\n", "b: iconst_1; ireturn\n", "c: iconst_2; ireturn\n"};
        for (int padding = 0; padding < 4; padding++) {
            String code = "nop; ".repeat(padding) + "iload 0; " + instruction + "; none: iconst_m1; ireturn\n"
                    + String.join("", java.util.Arrays.copyOf(targets, keys.length));
            Class<?> probe = new ClassBuilder("class Probe").method("static run(I)I", code).load();
            for (int key : PROBES) {
                equal(Math.max(-1, java.util.Arrays.binarySearch(keys, key)), Loader.call(probe, "run", key),
                    instruction + " of " + key);
            }
        }
    }

    static void testTable() throws Throwable {
        check("tableswitch -1 none a b c", -1, 0, 1);
        check("tableswitch 0 none a", 0);
        check("tableswitch " + MIN + " none a b c", MIN, MIN + 1, MIN + 2);
        check("tableswitch " + (MAX - 2) + " none a b c", MAX - 2, MAX - 1, MAX);
    }

    static void testLookup() throws Throwable {
        check("lookupswitch none");
        check("lookupswitch none 65536 a", 65536);
        check("lookupswitch none " + MIN + " a " + MAX + " b", MIN, MAX);
        check("lookupswitch none -2 a 0 b 2 c", -2, 0, 2);
    }

    static void testLargeLookup() throws Throwable {
        StringBuilder table = new StringBuilder("iload 0; lookupswitch none");
        StringBuilder targets = new StringBuilder("\nnone: iconst_m1; ireturn\n");
        for (int i = 0; i < 501; i++) {
            table.append(" ").append((i - 250) * 8_000_000).append(" k").append(i);
            targets.append("k").append(i).append(": sipush ").append(i).append("; ireturn\n");
        }
        Class<?> probe = new ClassBuilder("class Probe").method("static run(I)I", table.append(targets).toString())
                .load();
        for (int i = 0; i < 501; i++) {
            equal(i, Loader.call(probe, "run", (i - 250) * 8_000_000));
            equal(-1, Loader.call(probe, "run", (i - 250) * 8_000_000 + 1));
        }
    }

    static void testConstantKeyAndBackwardTarget() throws Throwable {
        ClassBuilder probe = new ClassBuilder("class Probe").method("static run(I)I", """
                iconst_1; tableswitch 0 out out loop
                loop: iinc 0 1; iload 0; lookupswitch loop 50 out
                out: iload 0; ireturn""");
        equal(50, Loader.call(probe.load(), "run", 0));
    }

    static int ofString(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            default -> 0;
        };
    }

    static void testStringsWithEqualHashesAndEnums() {
        equal(new int[] {1, 2, 0}, new int[] {ofString("Aa"), ofString("BB"), ofString("C#")});
        equal("s", switch (TimeUnit.valueOf("SECONDS")) {
            case DAYS -> "d";
            case SECONDS -> "s";
            default -> "?";
        });
    }
}
