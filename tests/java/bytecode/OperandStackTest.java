package bytecode;

import static support.Check.equal;

import support.Check;
import support.ClassBuilder;
import support.Loader;

/** A value on the operand stack is a copy: it survives shuffles, merges and stores to the local that it came from. */
public class OperandStackTest {
    static int counter;
    int value;

    public static void main(String[] args) {
        Check.run(OperandStackTest.class, args);
    }

    /** Runs the code with locals 0 to 3 set to 1 to 4, local 4 to 5L and local 6 to 6L. */
    static Object run(String code, String result) throws Throwable {
        ClassBuilder probe = new ClassBuilder("class Probe").method("static run(IIIIJJ)" + result, code);
        return Loader.call(probe.load(), "run", 1, 2, 3, 4, 5L, 6L);
    }

    /** Checks what a shuffle leaves, bottom first; each digit names the local above that holds it. */
    static void shuffle(String before, String instruction, String after) throws Throwable {
        for (String source : new String[] {"locals", "constants", "results", "overwritten locals"}) {
            StringBuilder code = new StringBuilder();
            for (char digit : before.toCharArray()) {
                boolean isLong = digit > '4';
                String load = isLong ? "lload " + (digit == '5' ? 4 : 6) : "iload " + (digit - '1');
                code.append(switch (source) {
                    case "constants" -> "ldc " + digit + (isLong ? "L" : "");
                    case "results" -> load + (isLong ? "; lneg; lneg" : "; ineg; ineg");
                    default -> load;
                }).append("\n");
            }
            code.append(instruction).append("\n");
            if (source.equals("overwritten locals")) {
                code.append("iinc 0 9; iinc 1 9; lconst_0; lstore 2; lconst_0; lstore 4; aconst_null; astore 7\n");
            }
            code.append("lconst_0; lstore 8\n");
            for (int i = after.length() - 1, weight = 1; i >= 0; i--, weight *= 10) {
                code.append(after.charAt(i) > '4' ? "" : "i2l; ")
                    .append("ldc " + weight + "L; lmul; lload 8; ladd; lstore 8\n");
            }
            equal(Long.valueOf(after), run(code + "lload 8; lreturn", "J"),
                    instruction + " of " + before + " as " + source);
        }
    }

    static void testEveryFormOfEveryShuffle() throws Throwable {
        shuffle("12", "pop", "1");
        shuffle("123", "pop2", "1");
        shuffle("15", "pop2", "1");
        shuffle("12", "swap", "21");
        shuffle("12", "dup", "122");
        shuffle("12", "dup_x1", "212");
        shuffle("123", "dup_x2", "3123");
        shuffle("51", "dup_x2", "151");
        shuffle("12", "dup2", "1212");
        shuffle("5", "dup2", "55");
        shuffle("123", "dup2_x1", "23123");
        shuffle("15", "dup2_x1", "515");
        shuffle("1234", "dup2_x2", "341234");
        shuffle("125", "dup2_x2", "5125");
        shuffle("512", "dup2_x2", "12512");
        shuffle("56", "dup2_x2", "656");
    }

    static void testShuffledReferencesSurviveACollection() throws Throwable {
        equal("7ab7", run("""
                ldc 'a; ldc 'b; invokevirtual java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String;
                bipush 7; dup_x1; invokestatic java/lang/System.gc()V
                invokestatic java/lang/String.valueOf(I)Ljava/lang/String;
                invokevirtual java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String;
                swap; invokestatic java/lang/System.gc()V; invokestatic java/lang/String.valueOf(I)Ljava/lang/String;
                swap; invokevirtual java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String;
                areturn""", "Ljava/lang/Object;"));
    }

    static void testLocalsSwapThroughTheStack() throws Throwable {
        equal(1, run("iload 0; iload 1; istore 0; istore 1; iload 0; iload 1; isub; ireturn", "I"));
    }

    static void testResultStoredIntoALocalThatIsStillOnTheStack() throws Throwable {
        equal(-4, run("iload 0; iload 1; iload 2; iadd; istore 0; iload 0; isub; ireturn", "I"));
        equal(-2, run("iload 0; iload 2; invokestatic java/lang/Math.abs(I)I; istore 0; iload 0; isub; ireturn", "I"));
    }

    static void testStoreOverlappingHalfOfALong() throws Throwable {
        equal(5L, run("lload 4; iconst_m1; istore 5; lreturn", "J"));
        equal(6L, run("lload 6; lconst_1; lstore 5; lreturn", "J"));
        equal(2, run("iload 1; lload 4; lstore 0; ireturn", "I"));
        equal(5L, run("lload 4; lstore 5; lload 5; lreturn", "J"));
    }

    static void testLocalOverwrittenOnOnlyOnePath() throws Throwable {
        equal(1, run("iload 0; iload 1; ifeq join; iinc 0 5; join: ireturn", "I"));
        equal(1, run("iload 0; iload 1; ifne join; iinc 0 5; join: ireturn", "I"));
        equal(1, run("iload 0; iload 1; tableswitch 2 out bump; bump: iinc 0 5; out: ireturn", "I"));
    }

    static void testBranchOperandIsNotClobberedByTheEntriesBelowIt() throws Throwable {
        equal(3, run("iload 0; ineg; iload 2; swap; iflt out; pop; iconst_0; out: ireturn", "I"));
    }

    static void testStackCarriedRoundALoop() throws Throwable {
        equal(14, run("iload 3; loop: iload 3; iadd; iinc 3 -1; iload 3; ifgt loop; ireturn", "I"));
        equal(1, run("iload 0; iload 1; loop: swap; iinc 2 -1; iload 2; ifgt loop; isub; ireturn", "I"));
    }

    static void testJumpIntoTheMiddleOfAFusiblePair() throws Throwable {
        equal(0, run("iconst_1; iload 0; ifne test; pop; lload 4; lload 6; lcmp; "
                + "test: iflt less; iconst_0; ireturn; less: iconst_1; ireturn", "I"));
        equal(9, run("bipush 9; iload 0; ifne store; iload 1; iadd; store: istore 3; iload 3; ireturn", "I"));
    }

    static void testComparisonResultsAsValues() throws Throwable {
        equal(-1, run("lload 4; lload 6; lcmp; ireturn", "I"));
        equal(-1, run("fconst_0; dup; fdiv; fconst_1; fcmpl; ireturn", "I"));
        equal(1, run("fconst_0; dup; fdiv; fconst_1; fcmpg; ireturn", "I"));
        equal(1, run("dconst_0; dup2; ddiv; dconst_1; dcmpl; iflt less; iconst_0; ireturn; less: iconst_1; ireturn",
                "I"));
        equal(0, run("dconst_0; dup2; ddiv; dconst_1; dcmpg; ifle less; iconst_0; ireturn; less: iconst_1; ireturn",
                "I"));
    }

    static void testReturnDiscardsTheRestOfTheStack() throws Throwable {
        equal(3, run("lload 4; aconst_null; nop; iload 2; ireturn", "I"));
    }

    static int bump() {
        return ++counter;
    }

    static void testJavaEvaluatesLeftToRight() {
        int i = 1;
        equal(8, i + (i = 3) + ++i);
        i = i++;
        equal(4, i);
        int[] array = {0, 1, 2, 3, 4};
        int[] original = array;
        array[i] = i = 0;
        array[1] = (array = new int[] {7, 8})[0];
        equal(new int[] {0, 7, 2, 3, 0}, original);
        counter = 10;
        equal(32, counter + bump() + counter);
        OperandStackTest first = new OperandStackTest();
        OperandStackTest current = first;
        current.value = (current = new OperandStackTest()).value + 5;
        equal(new int[] {5, 0}, new int[] {first.value, current.value});
    }

    static void testFailedOperationLeavesItsDestinationAlone() {
        int quotient = 5;
        String text = "kept";
        int[] zero = {0};
        try {
            quotient = quotient / zero[0];
        } catch (ArithmeticException expected) {
            quotient += 10;
        }
        try {
            text = (String) (Object) zero;
        } catch (ClassCastException expected) {
            quotient += 100;
        }
        equal(115, quotient);
        equal("kept", text);
    }
}
