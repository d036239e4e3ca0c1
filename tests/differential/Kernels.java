package differential;

import static differential.Type.INT;
import static differential.Type.LONG;

/**
 * Methods that are one loop over long arrays, with bounds and offsets that only their caller knows. The caller keeps
 * every index in range until late. Each turn indexes an array, so a wild bound ends in an exception.
 */
record Kernels(Source source, Expressions expressions) {
    private static final int LENGTH = 320, CALL_MASK = 31, REFILL_MASK = 1023;

    /** Writes a kernel, its arrays and its caller, and returns the statement that runs them. */
    String write() {
        String name = source.newName("kernel");
        Type type = source.numberType();
        source.line("static final %1$s[] %2$sLeft = new %1$s[%3$d], %2$sRight = new %1$s[%3$d];", type, name, LENGTH);
        source.block("static long %s(%2$s[] a, %2$s[] b, int start, int end, int shift, %2$s k)".formatted(name, type), 1,
                () -> loop(type));
        source.block("static void %sCaller()".formatted(name), 1, () -> caller(name, type));
        return "if ((tick & %d) == 0) %sCaller();".formatted(CALL_MASK, name);
    }

    private void loop(Type type) {
        boolean isSimple = !source.oneIn(3);
        source.line("%s sum = 0;", source.oneIn(4) ? source.numberType() : type == LONG || type.isFloating() ? type : INT);
        source.line("int i;");
        String head = isSimple ? source.pick("i = start; i < end; i++", "i = start; i <= end; i++", "i = 0; i < end; i++")
                : source.pick("i = start; i < end; i += %d", "i = start; i <= end; i += %d", "i = start; i != end; i++",
                        "i = end; i >= start; i -= %d", "i = end; i > start; i -= %d", "i = end; i != start; i--",
                        "i = start; i < a.length - 220; i += %d").formatted(1 + source.below(4));
        source.block("for (%s)".formatted(head), 1, () -> {
            source.line("%s;", statement(type, isSimple));
            for (int more = source.below(3); more > 0; more--) {
                String test = isSimple ? "" : source.pick("", "if (i > shift) ", "if (a[i] > k) ", "if ((i & 1) == 0) ");
                source.line("%s%s;", test, !test.isEmpty() && source.oneIn(6) ? "break" : statement(type, isSimple));
            }
        });
        source.line("return (long) sum * 1000 + %s;", source.pick("i", "0"));
    }

    private String statement(Type type, boolean isSimple) {
        if (source.oneIn(3)) {
            return "sum += %s %s %s".formatted(element(isSimple), source.pick("+", "-", "*"), value(type, isSimple, 1));
        }
        return "%s = (%s) %s".formatted(element(isSimple), type, value(type, isSimple, source.below(4)));
    }

    private String element(boolean isSimple) {
        String index = isSimple || source.oneIn(2) ? source.pick("i", "i", "i", "i + shift", "i + 1", "i + 9")
                : source.pick("2 * i + shift", "i << 1", "3 * i + 2", "200 - i", "shift - i + 150", "-i + 120",
                        "i + 8 - shift", "(i + shift) * 2", "i >> 1", "i % 16");
        return "%s[%s]".formatted(source.pick("a", "b"), index);
    }

    private String value(Type type, boolean isSimple, int depth) {
        if (depth == 0) {
            return source.oneIn(3) ? source.pick("k", "k", "shift", "i", expressions.constant(type)) : element(isSimple);
        }
        String left = value(type, isSimple, depth - 1), right = value(type, isSimple, source.below(depth));
        return switch (source.below(8)) {
            case 0 -> source.pick("(-%2$s)", "((%1$s) %2$s)", "Math.abs(%2$s)", "Math.max(k, %2$s)").formatted(type, left);
            case 1, 2 -> type.isFloating() ? "(%s / %s)".formatted(left, right)
                    : "(%s %s %d)".formatted(left, source.pick("<<", ">>", ">>>"), source.below(40));
            default -> "(%s %s %s)".formatted(left,
                    type.isFloating() || source.oneIn(2) ? source.pick("+", "-", "*") : source.pick("&", "|", "^"), right);
        };
    }

    private void caller(String name, Type type) {
        String input = Generator.input(type);
        String observation = "observe(Arrays.hashCode(%1$sLeft)); observe(Arrays.hashCode(%1$sRight));".formatted(name);
        source.block("if ((tick & %d) == 0)".formatted(REFILL_MASK), 1, () -> source.line(
                "for (int i = 0; i < %1$d; i++) { %2$sLeft[i] = %3$s; %2$sRight[i] = %3$s; }", LENGTH, name, input));
        source.line("%s[] other = %s;", type, source.pick("%1$sRight", "%1$sLeft",
                "(tick & 96) == 0 ? %1$sLeft : %1$sRight", source.late() + " ? %1$sLeft : %1$sRight").formatted(name));
        source.line("int start = (int) nextLong() & 7, end = 68 + ((int) nextLong() & 31), shift = (int) nextLong() & 7;");
        for (int count = source.below(4); count > 0; count--) {
            source.line("if (tick > %d && (tick >> 5 & 63) == %d) %s;", source.below(Source.TICKS), source.below(64),
                    source.pick("start = (int) nextLong()", "end = (int) nextLong()", "shift = (int) nextLong()",
                            "start -= 4", "end += 230", "shift -= 6", "shift += 230", "end = start + shift - 2",
                            "other = Arrays.copyOf(other, (end + shift - 3) % 1024)", "other = null",
                            "{ start += Integer.MAX_VALUE - 99; end += Integer.MAX_VALUE - 99; shift += 99 - Integer.MAX_VALUE; }"));
        }
        source.block("try", 1, () -> source.line("observe(%1$s(%1$sLeft, other, start, end, shift, %2$s));", name, input));
        source.block("catch (RuntimeException e)", 1, () -> source.line("observe(e); %s", observation));
        source.line("if ((tick & 255) == 32) { %s }", observation);
    }
}
