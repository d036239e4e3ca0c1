package differential;

import static differential.Type.BASE;
import static differential.Type.BYTE;
import static differential.Type.INT;
import static differential.Type.LONG;

/** Uses of what the compiler knows specially: var handles, strings, records, constant arrays and recursion. */
record Library(Source source, Expressions expressions) {
    static final int COST = 40;

    static final String DECLARATIONS = """
            static final VarHandle INT_FIELD = field(Base.class, "intValue", int.class);
            static final VarHandle BASE_FIELD = field(Base.class, "baseValue", Base.class);
            static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
            static final VarHandle INT_VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
            static final String[] WORDS = {"tenure", "interpreter", "gr\\u00fc\\u00dfe", "\\u03b1\\u03b2\\u03b3\\u03b4"};
            static final int[][] GRID = new int[4][8];
            record Pair(int first, long second) { Pair swapped() { return new Pair((int) second, first); } }
            static final Pair ORIGIN = new Pair(3, -4);
            static long descend(int n, long x) { return n <= 0 ? x : descend(n - 1, x * 3 + n) ^ x; }
            """;

    /** An expression of type int or long. */
    String integer(int depth) {
        source.spend(COST);
        String number = expressions.of(INT, depth), word = "WORDS[%s & 3]".formatted(expressions.of(INT, 0));
        return switch (source.below(15)) {
            case 0 -> "(int) INT_FIELD.%s(%s, %s)".formatted(source.pick("getAndAdd", "getAndSet", "getAndBitwiseOr"),
                    expressions.dereferenced(BASE, depth), number);
            case 1 -> "(BASE_FIELD.compareAndSet(%s, %s, %s) ? 1 : 0)".formatted(expressions.dereferenced(BASE, depth),
                    expressions.of(BASE, 0), expressions.of(BASE, depth));
            case 2 -> "(long) LONGS.getAndAdd(%s, %s & 7, %s)".formatted(expressions.of(LONG.array(), 0), number,
                    expressions.of(LONG, depth));
            case 3 -> "(int) INT_VIEW.get(%s, %s & (%s ? 127 : 3))".formatted(expressions.of(BYTE.array(), 0), number,
                    source.rare());
            case 4 -> "%s.charAt(%s & (%s ? 15 : 3))".formatted(word, number, source.rare());
            case 5 -> word + source.pick(".hashCode()", ".length()", ".indexOf('e')", ".compareTo(WORDS[1])");
            case 6 -> "(switch (%s) { case \"tenure\" -> %s; case \"interpreter\" -> 2; default -> 3; })"
                    .formatted(word, number);
            case 7 -> "(GRID[%s & 3][%s & 7] += %s)".formatted(expressions.of(INT, 0), expressions.of(INT, 0), number);
            case 8 -> "(new int[2][%s ? -1 : 3])[1][%s & 1]".formatted(source.rare(), number);
            case 9 -> "descend(%s & 3, %s)".formatted(number, expressions.of(LONG, depth));
            case 10 -> "(Integer.valueOf(%s >> 24) == Integer.valueOf(%s %% 200) ? 1 : 2)".formatted(number, number);
            case 11 -> "(%s ? Long.valueOf(%s) : Long.valueOf(%s)).hashCode()".formatted(expressions.condition(0),
                    number, expressions.of(LONG, depth));
            case 12 -> "new StringBuilder(%s).append((char) (%s & 319)).append(%s).toString().hashCode()"
                    .formatted(word, number, expressions.of(LONG, 0));
            default -> "(%s ? ORIGIN : new Pair(%s, %s))%s".formatted(expressions.condition(0), number,
                    expressions.of(LONG, depth), source.pick(".first()", ".second()", ".swapped().first()"));
        };
    }
}
