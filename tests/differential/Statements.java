package differential;

import static differential.Type.BASE;
import static differential.Type.INT;
import static differential.Type.LONG;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Random statements. Each can complete normally, so none makes the next unreachable. */
final class Statements {
    private static final int DEEPEST_NESTING = 4, THROW_COST = 60;

    private final Source source;
    private final Expressions expressions;
    private final Loops loops;
    /** The break, continue and return statements that may stand here. */
    final List<String> jumps = new ArrayList<>();
    private final List<String> cells = new ArrayList<>();
    private int nesting;

    Statements(Source source, Expressions expressions) {
        this.source = source;
        this.expressions = expressions;
        loops = new Loops(source, expressions, this);
    }

    void several(int most) {
        nesting++;
        int count = 1 + source.below(most);
        do {
            if (nesting <= DEEPEST_NESTING && source.canAfford(30) && source.below(nesting + 3) < 2) {
                compound();
            } else {
                simple();
            }
        } while (--count > 0 && source.canAfford(10));
        nesting--;
    }

    void declare(Type type) {
        String name = source.newName("v");
        source.line("%s %s = %s;", type, name, expressions.of(type, source.below(3)));
        source.addVariable(name, type, true);
    }

    /** Makes most variables count towards the result, and leaves the rest dead. */
    void observeVariables() {
        for (Source.Variable variable : source.variables) {
            if (!source.oneIn(4)) {
                source.spend(3);
                source.line("observe(%s);", variable.name());
            }
        }
    }

    /** A loop that gets hot in one activation, inside whatever a frame can hold when it is replaced. */
    void longLoop() {
        switch (source.below(6)) {
            case 0 -> locked(this::longLoop);
            case 1 -> guarded(this::longLoop);
            default -> loops.longRunning();
        }
    }

    private void simple() {
        if (!cells.isEmpty() && source.oneIn(2)) {
            moveCells();
            return;
        }
        Type type = source.anyType();
        switch (source.below(20)) {
            case 0, 1, 2 -> declare(type);
            case 3, 4 -> source.line("observe(%s);", expressions.of(type, 3));
            case 5, 6, 7, 8, 9 -> update(expressions.place(source.numberType(), source.below(2)));
            case 10 -> leave();
            case 11 -> source.line("if %s %s;", source.rare(), source.pick("throw new Failure(tick)", "churn()",
                    "shared_%sValue = %s.make(tick)".formatted(source.pick("base", "shape"), source.lateClass())));
            case 12 -> rotate(type);
            case 13 -> source.line("%s = %s;", expressions.place(BASE, 0), expressions.object(1));
            case 14 -> source.line("((Object[]) %s)[%d] = %s ? \"text\" : %s;", expressions.of(BASE.array(), 0),
                    source.below(8), source.rare(), expressions.of(BASE, 1));
            case 15 -> source.line("volatileValue += %s;", expressions.of(LONG, 1));
            default -> source.line("%s = %s;", expressions.place(type, source.below(2)), expressions.of(type, 3));
        }
    }

    private void update(String place) {
        source.line("%s %s= %s;", place, source.pick("+", "+", "-", "*"), expressions.of(source.numberType(), 3));
    }

    /** In a loop this makes a cycle of moves. */
    private void rotate(Type type) {
        String first = expressions.place(type, 0), second = expressions.place(type, 0), saved = source.newName("v");
        source.line("%1$s %2$s = %3$s; %3$s = %4$s; %4$s = %2$s;", type, saved, first, second);
    }

    private void leave() {
        if (!jumps.isEmpty()) {
            String jump = source.pick(jumps);
            source.line("if (%s) %s;", jump.startsWith("return") ? source.rare() : expressions.condition(1), jump);
        }
    }

    private void compound() {
        switch (source.below(18)) {
            case 0, 1, 2 -> branch();
            case 3 -> source.block("if " + source.rare(), 0.2, () -> several(4));
            case 4 -> select();
            case 5, 6 -> guarded(() -> several(4));
            case 7 -> locked(() -> several(3));
            case 8 -> lambda();
            case 9 -> localObject();
            case 10 -> loops.copy();
            case 11, 12 -> loops.overArrays();
            case 13, 14 -> withCells();
            default -> loops.counted();
        }
    }

    private void branch() {
        source.block("if (%s)".formatted(expressions.condition(2)), 0.7, () -> several(3));
        if (source.oneIn(2)) {
            source.block("else", 0.5, () -> several(3));
        }
    }

    private void select() {
        int count = 2 + source.below(6), stride = source.oneIn(2) ? 1 : 1 + source.below(1 << 20);
        int lowest = source.pick(List.of(0, 0, -3, Integer.MIN_VALUE, Integer.MAX_VALUE - count + 1));
        source.line("switch ((%s & 7) * %d + %d) {", expressions.of(INT, 2), stride, lowest);
        for (int i = 0; i <= count; i++) {
            if (!source.oneIn(6)) {
                source.block(i == count ? "default:" : "case %d:".formatted(lowest + i * stride), 0.25, () -> {
                    several(2);
                    source.line(source.oneIn(4) ? "// falls through" : "break;");
                });
            }
        }
        source.line("}");
    }

    void guarded(Runnable body) {
        boolean throwsOften = source.oneIn(3) && source.canAfford(THROW_COST);
        source.block("try", 1, () -> {
            body.run();
            if (throwsOften) {
                source.spend(THROW_COST);
                source.line("if (%s) throw new Failure(%s);", expressions.condition(1), expressions.of(INT, 1));
            }
        });
        if (throwsOften || source.oneIn(2)) {
            handler(source.pick("Failure", "Failure | ArithmeticException", "Failure | IndexOutOfBoundsException"));
        }
        boolean hasFinally = source.oneIn(3);
        if (!hasFinally || source.oneIn(2)) {
            handler("RuntimeException");
        }
        if (hasFinally) {
            source.block("finally", 1, () -> several(2));
        }
    }

    void handler(String types) {
        String name = source.newName("e");
        source.block("catch (%s %s)".formatted(types, name), 0.3, () -> {
            source.line("observe(%s);", name);
            simple();
        });
    }

    private void locked(Runnable body) {
        String lock = source.oneIn(3) ? "new Object()" : expressions.dereferenced(BASE, 1), name = source.newName("v");
        source.spend(15);
        source.line("Object %s = %s;", name, lock);
        source.block("synchronized (%s)".formatted(name), 1, () -> {
            body.run();
            source.line("if %s %s;", source.rare(), source.pick("observe(Thread.holdsLock(%s))", "inflate(%s)")
                    .formatted(name));
        });
        source.line("if %s observe(Thread.holdsLock(%s));", source.rare(), name);
    }

    private void lambda() {
        List<Source.Variable> outer = List.copyOf(source.variables), captured = new ArrayList<>();
        for (Type type : IntStream.range(0, source.below(4)).mapToObj(i -> source.anyType()).toList()) {
            captured.add(new Source.Variable(source.newName("c"), type, false));
            source.line("%s %s = %s;", type, captured.get(captured.size() - 1).name(), expressions.of(type, 1));
        }
        // A captured Shape could be an earlier closure, and the chain would keep them all alive.
        captured.removeIf(variable -> variable.type() == Type.SHAPE);
        String name = source.newName("v"), parameter = source.newName("p");
        boolean mayCallVirtual = expressions.mayCallVirtual;
        double budget = source.budget;
        source.variables.clear();
        source.variables.addAll(captured);
        source.addVariable(parameter, INT, true);
        expressions.mayCallVirtual = false;
        source.budget = 0;
        source.line("Shape %s = %s -> %s;", name, parameter, expressions.of(INT, 3));
        source.budget = budget;
        expressions.mayCallVirtual = mayCallVirtual;
        source.variables.clear();
        source.variables.addAll(outer);
        source.addVariable(name, Type.SHAPE, true);
        source.spend(20);
        source.line("observe(%s.measure(%s));", name, expressions.of(INT, 1));
    }

    /** Variables whose objects are replaced, shared and linked at any depth of the statements in their scope. */
    private void withCells() {
        List<String> names = List.of(source.newName("cell"), source.newName("cell"));
        source.spend(20);
        names.forEach(name -> source.line("Cell %s = new Cell(%s);", name, expressions.of(INT, 1)));
        cells.addAll(names);
        if (source.oneIn(2)) {
            loops.counted();
        } else {
            branch();
        }
        several(3);
        cells.removeAll(names);
        names.forEach(name -> source.line("observe(%1$s.count + %1$s.weight);", name));
    }

    private void moveCells() {
        source.spend(8);
        source.line(source.pick("%1$s = new Cell(%2$s.count + %3$s);", "%1$s = new Cell(%3$s);", "%1$s = %2$s;",
                "%1$s = %4$s ? %2$s : new Cell(%3$s);", "%1$s.count += %3$s;", "%1$s.weight += %2$s.count;",
                "{ Cell saved = %1$s; %1$s = %2$s; %2$s = saved; }", "observe(%1$s == %2$s);", "%1$s.next = %2$s;",
                "if (%1$s.next != null) %1$s.next.count++;", "if %5$s escapedCell = %1$s;",
                "if (escapedCell != null) escapedCell.count--;", "synchronized (%1$s) { %2$s.count ^= %3$s; }",
                "observe((Object) %1$s instanceof Shape);"),
                source.pick(cells), source.pick(cells), expressions.of(INT, 1), expressions.condition(0), source.rare());
    }

    /** An object that no other statement can name, and that escapes rarely or never. */
    private void localObject() {
        String name = source.newName("o");
        Type type = source.elementType();
        boolean isArray = type != BASE && source.oneIn(3);
        String part = isArray ? name + "[1]" : name + source.pick(".", ".baseValue.") + type.field();
        source.spend(20);
        if (isArray) {
            source.line("%s[] %s = new %s[8];", type, name, type);
        } else {
            source.line("Base %s = new %s(%s);", name, source.pick("Base", "Left"), expressions.of(INT, 1));
            if (source.oneIn(2)) {
                source.line("%s.baseValue = new Base(%s);", name, expressions.of(INT, 0));
            }
        }
        source.line("%s = %s;", part, expressions.of(type, 2));
        source.block(source.oneIn(3) ? "synchronized (%s)".formatted(name) : "if (true)", 1, () -> {
            source.addVariable(part, type, true);
            several(3);
            if (source.oneIn(2)) {
                source.line("if %s shared_%s = %s;", source.rare(), (isArray ? type.array() : BASE).field(), name);
            }
        });
        source.line("observe(%s);", part);
    }
}
