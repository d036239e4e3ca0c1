package differential;

import static differential.Type.INT;
import static differential.Type.LONG;

import java.util.List;

/** Random loops. No body assigns its loop's counter, so each ends after a known number of trips. */
final class Loops {
    private static final int TYPICAL_ARRAY_LENGTH = 24, SMALLEST_BODY = 12;

    private final Source source;
    private final Expressions expressions;
    private final Statements statements;

    Loops(Source source, Expressions expressions, Statements statements) {
        this.source = source;
        this.expressions = expressions;
        this.statements = statements;
    }

    void counted() {
        int wanted = 1 + source.below(source.oneIn(4) ? 18 : 6);
        int trips = source.canAfford(wanted * SMALLEST_BODY) ? wanted : 2;
        int stride = source.oneIn(2) ? 1 : 1 + source.below(source.oneIn(2) ? 4 : 1 << 20), span = trips * stride;
        Type type = source.oneIn(5) ? LONG : INT;
        String limits = type == INT ? "Integer" : "Long", counter = source.newName("i"), label = source.newName("loop");
        // Arguments: the counter, the span, the stride, the limits' class, a value, the type, the trips.
        String head = source.pick(
                "%6$s %1$s = 0; %1$s < %2$d; %1$s += %3$d",
                "%6$s %1$s = 0, %1$sEnd = %5$s %% %2$d; %1$s <= %1$sEnd; %1$s += %3$d",
                "%6$s %1$s = %2$d; %1$s > 0; %1$s -= %3$d",
                "%6$s %1$s = %5$s %% %7$d; %1$s >= 0; %1$s--",
                "%6$s %1$s = %5$s, %1$sEnd = %1$s + %2$d; %1$s != %1$sEnd; %1$s += %3$d",
                "%6$s %1$s = %5$s, %1$sEnd = %1$s + %2$d; %1$s < %1$sEnd; %1$s += %3$d",
                "%6$s %1$s = %4$s.MAX_VALUE - %2$d; %1$s < %4$s.MAX_VALUE; %1$s += %3$d",
                "%6$s %1$s = %4$s.MIN_VALUE + %2$d; %1$s > %4$s.MIN_VALUE; %1$s -= %3$d",
                "%6$s %1$s = %4$s.MAX_VALUE - %2$d; %1$s > 0; %1$s += %3$d",
                "%6$s %1$s = %4$s.MIN_VALUE + %2$d; %1$s <= -1; %1$s -= %3$d",
                "%6$s %1$s = 1; %1$s < 1 << %7$d; %1$s += %1$s")
                .formatted(counter, span, stride, limits, expressions.of(type, 1), type, trips);
        Runnable body = () -> {
            source.addVariable(counter, type, false);
            statements.jumps.addAll(List.of("break " + label, "continue " + label));
            statements.several(3);
            statements.jumps.removeIf(jump -> jump.endsWith(" " + label));
        };
        if (source.oneIn(6)) {
            source.line("%s %s = %d;", type, counter, trips);
            source.line("%s: do {", label);
            source.scope(trips, body);
            source.line("} while (--%s > 0);", counter);
        } else {
            source.block("%s: for (%s)".formatted(label, head), trips, body);
        }
    }

    /** The loops that lose their range checks and get vectorised. The arrays may be one, and a bound may overrun. */
    void overArrays() {
        if (!source.canAfford(TYPICAL_ARRAY_LENGTH * 6)) {
            counted();
            return;
        }
        Type type = source.numberType();
        String to = declareArray(type), from = declareArray(source.oneIn(5) ? source.numberType() : type);
        String counter = source.newName("i");
        int reach = source.below(4);
        String first = source.oneIn(5) ? "(%s ? -1 : %d)".formatted(source.rare(), reach) : Integer.toString(reach);
        String end = "Math.min(%s.length, %s.length) - ".formatted(to, from)
                + (source.oneIn(3) ? "(%s ? -1 : %d)".formatted(source.rare(), reach) : reach);
        String head = source.pick("int %1$s = %2$s, %1$sEnd = %3$s; %1$s < %1$sEnd; %1$s++",
                "int %1$s = %2$s; %1$s < %3$s; %1$s++", "int %1$s = %2$s, %1$sEnd = %3$s - 1; %1$s <= %1$sEnd; %1$s += 2",
                "int %1$s = %3$s - 1; %1$s >= %2$s; %1$s--").formatted(counter, first, end);
        source.block("for (%s)".formatted(head), TYPICAL_ARRAY_LENGTH, () -> {
            String target = element(to, counter, reach), operand = element(from, counter, reach);
            String operator = type.isFloating() || source.oneIn(2) ? source.pick("+", "-", "*") : "";
            source.spend(6);
            if (operator.isEmpty()) {
                source.line("%s = (%s) ((%2$s) %s %s %s);", target, type, operand,
                        source.pick("&", "|", "^", "<<", ">>", ">>>"), expressions.of(type, 0));
            } else if (source.oneIn(3)) {
                source.line("%s %s= %s;", expressions.place(source.numberType(), 0), operator, operand);
            } else {
                source.line("%s = (%s) (%s %s %s);", target, type, operand, operator,
                        source.oneIn(2) ? element(to, counter, reach) : expressions.of(type, 0));
            }
            if (source.oneIn(3)) {
                source.addVariable(counter, INT, false);
                source.addVariable(target, type, true);
                statements.several(2);
            }
        });
    }

    void copy() {
        Type type = source.elementType();
        String to = declareArray(type);
        source.spend(25);
        if (source.oneIn(3)) {
            source.line("Arrays.fill(%s, %d, 8, %s);", to, source.below(9), expressions.of(type, 1));
        } else {
            source.line("System.arraycopy(%s, %d, %s, %s & 3, %s ? 70 : %d);", expressions.of(type.array(), 1),
                    source.below(4), to, expressions.of(INT, 1), source.rare(), source.below(6));
        }
    }

    /** Drives `tick` itself, so that its rare paths come after it has been compiled. */
    void longRunning() {
        int innerTrips = source.oneIn(3) ? 100 : 1;
        String outer = source.newName("i"), inner = source.newName("i");
        source.block("for (int %1$s = 0; %1$s < %2$d; %1$s++)".formatted(outer, Source.TICKS / innerTrips), 1, () -> {
            source.addVariable(outer, INT, false);
            statements.declare(source.anyType());
            String head = innerTrips == 1 ? "if (true)" : "for (int %1$s = 0; %1$s < %2$d; %1$s++)";
            source.block(head.formatted(inner, innerTrips), 1, () -> {
                source.line("tick++;");
                source.block("try", 1, () -> statements.several(Runner.IS_SMALL ? 2 : 5));
                statements.handler("RuntimeException");
            });
        });
    }

    private String declareArray(Type element) {
        String name = source.newName("a");
        source.line("%s[] %s = %s;", element, name, expressions.of(element.array(), source.below(2)));
        source.addVariable(name, element.array(), false);
        return name;
    }

    private String element(String array, String counter, int reach) {
        int offset = source.oneIn(2) ? 0 : source.below(2 * reach + 1) - reach;
        return offset == 0 ? "%s[%s]".formatted(array, counter) : "%s[%s + %d]".formatted(array, counter, offset);
    }
}
