package differential;

import static differential.Type.BASE;
import static differential.Type.BOOLEAN;
import static differential.Type.DOUBLE;
import static differential.Type.FLOAT;
import static differential.Type.INT;
import static differential.Type.LONG;
import static differential.Type.SHAPE;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Random expressions of an exact type, each safe to use as an operand. Only results that the JLS fixes appear: no
 * bits of a NaN, identity hashes or transcendental functions. Checks fail only under rare conditions, so that most
 * calls of a program run to the end.
 */
final class Expressions {
    private static final int VIRTUAL_CALL_COST = 25, OPAQUE_CALL_COST = 30;

    private final Source source;
    /** False inside the methods of Base and Shape, which would otherwise recurse. */
    boolean mayCallVirtual;

    Expressions(Source source) {
        this.source = source;
    }

    String of(Type type, int depth) {
        source.spend(1);
        if (depth <= 0) {
            return leaf(type);
        }
        int below = depth - 1 - source.below(2);
        if (Type.NUMBERS.contains(type) && source.oneIn(12)) {
            return constantForTheCompiler(type);
        }
        return switch (source.below(16)) {
            case 0 -> "(%s ? %s : %s)".formatted(condition(below), of(type, below), of(type, below));
            case 1, 2, 3 -> place(type, below);
            case 4 -> call(type, below);
            case 5 -> "(%s = %s)".formatted(place(type, 0), of(type, below));
            case 6 -> source.oneIn(3) && source.canAfford(OPAQUE_CALL_COST) ? opaque(type, below) : leaf(type);
            default -> operation(type, below);
        };
    }

    private String opaque(Type type, int depth) {
        source.spend(OPAQUE_CALL_COST);
        return mayCallVirtual && type != BOOLEAN ? "((%s) opaque(%s))".formatted(type, of(type, depth)) : leaf(type);
    }

    String condition(int depth) {
        return switch (source.below(8)) {
            case 0 -> source.rare();
            case 1 -> source.late();
            default -> test(depth);
        };
    }

    /** Something that can be assigned. */
    String place(Type type, int depth) {
        List<Source.Variable> locals = source.variablesOf(type).stream().filter(Source.Variable::isAssignable).toList();
        int choice = source.below(depth > 0 ? 4 : 8);
        if (choice >= 3 && !locals.isEmpty()) {
            return source.pick(locals).name();
        }
        if (choice == 0 || !Type.ELEMENTS.contains(type)) {
            return "shared_" + type.field();
        }
        if (choice == 1) {
            return dereferenced(BASE, depth) + "." + type.field();
        }
        return "%s[%s]".formatted(dereferenced(type.array(), depth), index(depth));
    }

    /** A reference that may, rarely, be null. */
    String dereferenced(Type type, int depth) {
        String reference = of(type, depth - 1);
        return source.oneIn(12) ? "(%s ? null : %s)".formatted(source.rare(), reference) : "(" + reference + ")";
    }

    String arguments(List<Type> types, int depth) {
        return types.stream().map(type -> of(type, depth)).collect(Collectors.joining(", "));
    }

    String constant(Type type) {
        if (type == BOOLEAN) {
            return source.pick("true", "false");
        }
        if (type.isFloating()) {
            double value = source.oneIn(2) ? (source.below(400) - 200) / 10.0 : Support.doubleFrom(source.bits());
            String literal = Double.isNaN(value) ? "0.0 / 0" : Double.toString(value).replace("Infinity", "1.0 / 0");
            return "((%s) (%s))".formatted(type, literal);
        }
        long value = source.oneIn(3) ? source.below(12) - 2 : Support.longFrom(source.bits());
        return type == INT ? "(%d)".formatted((int) value) : "((%s) %dL)".formatted(type, value);
    }

    /** An operation that the VM can fold and javac cannot. */
    private String constantForTheCompiler(Type type) {
        Type operands = source.oneIn(3) ? source.pick(Type.NUMBERS) : type;
        String operator = operands.isFloating() ? source.pick("+", "-", "*", "/", "<")
                : source.pick("+", "-", "*", "/ 7 +", "% -3 +", "<<", ">>", ">>>", "<");
        return "((%s) ((%s) same(%s) %s %s%s))".formatted(type, operands, constant(operands), operator,
                constant(operands), operator.equals("<") ? " ? 1 : 0" : "");
    }

    private String leaf(Type type) {
        List<Source.Variable> locals = source.variablesOf(type);
        if (Type.NUMBERS.contains(type) && source.oneIn(5)) {
            return constant(type);
        }
        return locals.isEmpty() || source.oneIn(8) ? "shared_" + type.field() : source.pick(locals).name();
    }

    private String index(int depth) {
        return switch (source.below(10)) {
            case 0, 1, 2, 3 -> Integer.toString(source.below(source.oneIn(2) ? 2 : 8));
            case 4 -> "%s & (%s ? -1 : 7)".formatted(of(INT, depth), source.rare());
            case 5 -> "%s >>> 29".formatted(of(INT, depth));
            case 6 -> "%s %% 4 + (%s ? 0 : 3)".formatted(of(INT, depth), source.rare());
            default -> of(INT, depth) + " & 7";
        };
    }

    String call(Type type, int depth) {
        List<Source.Method> callees = source.methods.stream()
                .filter(method -> method.result().equals(type) && source.canAfford(method.cost())).toList();
        return callees.isEmpty() ? operation(type, depth) : call(source.pick(callees), depth - 1);
    }

    String call(Source.Method callee, int depth) {
        source.spend(callee.cost());
        return "%s(%s)".formatted(callee.name(), arguments(callee.parameters(), depth));
    }

    private String operation(Type type, int depth) {
        if (type.element() != null) {
            return array(type, depth);
        }
        if (type == BASE || type == SHAPE) {
            return type == BASE ? object(depth) : shape(depth);
        }
        if (type == BOOLEAN) {
            return test(depth);
        }
        if (source.oneIn(5)) {
            return "((%s) %s)".formatted(type, of(source.pick(Type.NUMBERS), depth));
        }
        if (type.isFloating()) {
            return floating(type, depth);
        }
        if (type == INT || type == LONG) {
            return source.oneIn(4) ? integerCall(type, depth) : integer(type, depth);
        }
        return "((%s) %s)".formatted(type, integer(INT, depth));
    }

    private String integer(Type type, int depth) {
        String left = of(type, depth);
        String right = source.oneIn(3) ? constant(type) : of(type, depth);
        return switch (source.below(12)) {
            case 0 -> "(%s%s)".formatted(source.pick("-", "~"), left);
            case 1, 2 -> "(%s %s %s)".formatted(left, source.pick("<<", ">>", ">>>"), right);
            case 3 -> "(%s %s %s)".formatted(left, source.pick("/", "%"), divisor(right));
            case 4 -> "(%s + %s%s)".formatted(left, place(type, 0), source.pick("++", "--"));
            case 5 -> source.pick("(%1$s << %3$d | %1$s >>> -%3$d)", "(%1$s << %3$d >> %3$d)", "(%1$s + %2$s - %1$s)",
                    "(%1$s + (%2$s << (%3$d & 3)) + %3$d)", "(%1$s > %2$s ? %1$s : %2$s)", "(%1$s >>> %3$d & 255)")
                    .formatted(leaf(type), right, source.below(65));
            default -> "(%s %s %s)".formatted(left, source.pick("+", "+", "-", "*", "&", "|", "^"), right);
        };
    }

    private String divisor(String value) {
        return switch (source.below(6)) {
            case 0 -> "(%s ? 0 : %s | 1)".formatted(source.rare(), value);
            case 1 -> "(%s << %d)".formatted(source.pick("1", "-1"), source.below(32));
            case 2 -> Integer.toString(1 + source.below(source.oneIn(2) ? 20 : Integer.MAX_VALUE));
            default -> "(%s | 1)".formatted(value);
        };
    }

    private String integerCall(Type type, int depth) {
        if (mayCallVirtual && source.oneIn(2) && source.canAfford(VIRTUAL_CALL_COST)) {
            source.spend(VIRTUAL_CALL_COST);
            return type == LONG ? "%s.weigh(%s)".formatted(dereferenced(BASE, depth), of(LONG, depth))
                    : "%s.%s(%s)".formatted(dereferenced(source.oneIn(2) ? BASE : SHAPE, depth),
                            source.pick("measure", "measure", "measureTwice"), of(INT, depth));
        }
        if (source.oneIn(4) && source.canAfford(Library.COST)) {
            return "((%s) %s)".formatted(type, new Library(source, this).integer(depth));
        }
        source.spend(8);
        String box = type == INT ? "Integer" : "Long";
        return switch (source.below(8)) {
            case 0 -> "Math.%s(%s, %s)".formatted(source.pick("min", "max"), of(type, depth), of(type, depth));
            case 1 -> source.pick("Math.abs(%s)", box + ".reverseBytes(%s)", box + ".lowestOneBit(%s)", "((" + type
                    + ") (Object) %s)").formatted(of(type, depth));
            case 2 -> "((%s) %s.%s(%s))".formatted(type, source.pick("Long", box),
                    source.pick("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros"), of(type, depth));
            case 3 -> "%s.rotate%s(%s, %s)".formatted(box, source.pick("Left", "Right"), of(type, depth), of(INT, 0));
            case 4 -> "Math.%sExact(%s >> (%s ? 0 : %d), %s)".formatted(source.pick("add", "subtract", "multiply"),
                    of(type, depth), source.rare(), type == INT ? 16 : 48, of(Type.SHORT, depth));
            case 5 -> type == INT ? "Float.floatToIntBits(%s)".formatted(of(FLOAT, depth))
                    : "Double.doubleToLongBits(%s)".formatted(of(DOUBLE, depth));
            case 6 -> type == INT ? dereferenced(source.elementType().array(), depth) + ".length"
                    : "Math.multiplyHigh(%s, %s)".formatted(of(LONG, depth), of(LONG, depth));
            default -> "((%s) %s.%s(%s, %s))".formatted(type, box, source.pick("compare", "compareUnsigned"),
                    of(type, depth), of(type, depth));
        };
    }

    private String floating(Type type, int depth) {
        String left = of(type, depth);
        return switch (source.below(16)) {
            case 0 -> "(-%s)".formatted(left);
            case 1, 2 -> "((%s) Math.%s(%s))".formatted(type,
                    source.pick("abs", "sqrt", "floor", "ceil", "rint", "signum", "round"), left);
            case 3 -> "Math.%s(%s, %s)".formatted(source.pick("min", "max"), left, of(type, depth));
            case 4 -> "((%s) %s %% %s)".formatted(type, of(Type.SHORT, depth), left);
            case 5 -> type == FLOAT ? "Float.intBitsToFloat(%s)".formatted(of(INT, depth))
                    : "Double.longBitsToDouble(%s)".formatted(of(LONG, depth));
            default -> "(%s %s %s)".formatted(left, source.pick("+", "-", "*", "/"), of(type, depth));
        };
    }

    private String test(int depth) {
        Type number = source.numberType();
        Type reference = source.oneIn(2) ? BASE : number.array();
        return switch (source.below(12)) {
            case 0 -> "(%s %s %s)".formatted(of(BOOLEAN, depth), source.pick("&&", "||", "^", "&"), of(BOOLEAN, depth));
            case 1 -> "((Object) %s %s %s)".formatted(of(reference, depth), source.pick("==", "!="), of(reference, depth));
            case 2 -> "((Object) %s instanceof %s)".formatted(of(source.anyType(), depth),
                    source.pick("Base", "Left", source.lateClass(), "Shape", "Object[]", "Shape[]", "int[]"));
            case 3 -> "((%s & %d) == 0)".formatted(of(INT, depth), 1 + source.below(15));
            case 4 -> "((Object) %s.getClass() == %s.class)".formatted(dereferenced(BASE, depth), source.pick("Base", "Left"));
            default -> "(%s(%s %s %s))".formatted(source.pick("", "", "!"), of(number, depth),
                    source.pick("<", "<=", ">", ">=", "==", "!="), of(number, depth));
        };
    }

    String object(int depth) {
        source.spend(10);
        return switch (source.below(8)) {
            case 0 -> "(%s ? %s.make(%s) : %s)".formatted(source.oneIn(2) ? source.late() : source.rare(),
                    source.lateClass(), of(INT, depth), of(BASE, depth));
            case 1 -> "((Base) (%s ? (Object) \"text\" : %s))".formatted(source.rare(), of(BASE, depth));
            default -> "new %s(%s)".formatted(source.pick("Base", "Base", "Left", "Right"), of(INT, depth));
        };
    }

    private String shape(int depth) {
        source.spend(10);
        return switch (source.below(4)) {
            case 0 -> "((Shape) %s::measure)".formatted(dereferenced(BASE, depth));
            case 1 -> "((Shape) Integer::%s)".formatted(source.pick("signum", "highestOneBit"));
            default -> "((Shape) %s)".formatted(of(BASE, depth));
        };
    }

    private String array(Type type, int depth) {
        if (!source.canAfford(20) || source.oneIn(2)) {
            return leaf(type);
        }
        source.spend(20);
        if (type.element() == BASE || source.oneIn(4)) {
            return dereferenced(type, depth) + ".clone()";
        }
        String length = switch (source.below(4)) {
            case 0 -> "%s ? -1 : 9".formatted(source.rare());
            case 1 -> "8 + (%s & 31)".formatted(of(INT, depth));
            default -> "8";
        };
        return "(new %s[%s])".formatted(type.element(), length);
    }
}
