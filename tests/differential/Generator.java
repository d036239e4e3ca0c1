package differential;

import static differential.Type.BASE;
import static differential.Type.BOOLEAN;
import static differential.Type.INT;
import static differential.Type.LONG;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes the program of a seed: a class hierarchy, static state of every type, and methods that call each other. */
final class Generator {
    private static final int METHOD_BUDGET = 160, STEP_BUDGET = 600, LONG_LOOP_BUDGET = 140;

    private final Source source;
    private final Expressions expressions;
    private final Statements statements;

    private Generator(long seed) {
        source = new Source(seed);
        expressions = new Expressions(source);
        statements = new Statements(source, expressions);
    }

    static String className(long seed) {
        return "Seed" + seed;
    }

    static String generate(long seed) {
        Generator generator = new Generator(seed);
        generator.program(className(seed));
        return generator.source.toString();
    }

    private void program(String name) {
        source.line("import static differential.Support.*;");
        source.line("import java.lang.invoke.*;");
        source.line("import java.util.Arrays;");
        source.block("public class %s implements differential.Runner.Program".formatted(name), 1, () -> {
            hierarchy();
            state();
            expressions.mayCallVirtual = true;
            for (int count = Runner.IS_SMALL ? source.below(2) : 2 + source.below(4); count > 0; count--) {
                staticMethod();
            }
            disturb();
            step();
            longRun();
        });
    }

    private void hierarchy() {
        source.block("interface Shape", 1, () -> {
            source.line("int measure(int x);");
            source.line("default int measureTwice(int x) { return measure(x) - measure(~x); }");
        });
        source.block("static class Base implements Shape, Digestible", 1, () -> {
            Type.ELEMENTS.forEach(type -> source.line("%s %s;", type, type.field()));
            source.line("Base(int x) { intValue = x; doubleValue = x; baseValue = this; }");
            source.line("public long digest() { return intValue + 3 * longValue + 5 * byteValue + 7 * charValue"
                    + " + 11 * shortValue + (booleanValue ? 13 : 0) + Float.floatToIntBits(floatValue)"
                    + " + Double.doubleToLongBits(doubleValue) + 17 * baseValue.intValue; }");
            virtualMethod("measure", INT);
            virtualMethod("weigh", LONG);
        });
        source.line("static class Cell { int count; double weight; Cell next; Cell(int x) { count = x; } }");
        subclass("Left", "Base");
        subclass("Right", source.pick("Base", "Left"));
        subclass("Late", source.pick("Base", "Left", "Right"));
        subclass("Later", source.pick("Base", "Left", "Late"));
    }

    /** `make` returns a Base, so that verifying its callers does not load the subclass. */
    private void subclass(String name, String parent) {
        source.block("static class %s extends %s".formatted(name, parent), 1, () -> {
            source.line("%s(int x) { super(x); longValue += %s; }", name, expressions.constant(LONG));
            source.line("static Base make(int x) { return new %s(x); }", name);
            boolean isLate = name.startsWith("Late");
            if (isLate && source.oneIn(2)) {
                source.line("static { shared_intValue++; shared_baseValue = make(tick); }");
            }
            if (isLate || source.oneIn(2)) {
                virtualMethod("measure", INT);
            }
            if (source.oneIn(isLate ? 1 : 4)) {
                virtualMethod("weigh", LONG);
            }
        });
    }

    private void virtualMethod(String name, Type type) {
        source.block("public %s%s %s(%2$s x)".formatted(source.oneIn(6) ? "synchronized " : "", type, name), 1, () -> {
            source.addVariable("x", type, true);
            source.addVariable("this", BASE, false);
            source.addVariable(type.field(), type, true);
            source.line("return x + %s;", expressions.of(type, 2));
        });
    }

    /** `reset` brings back variety: left alone, floating values all end as NaN. */
    private void state() {
        source.line("static volatile long volatileValue;");
        source.line("static Shape shared_shapeValue;");
        source.line("static Cell escapedCell;");
        Library.DECLARATIONS.lines().forEach(line -> source.line("%s", line));
        Type.ELEMENTS.forEach(type -> source.line("static %1$s shared_%2$s; static %1$s[] shared_%3$s = new %1$s[%4$d];",
                type, type.field(), type.array().field(), 8 + source.below(source.oneIn(4) ? 64 : 16)));
        source.block("public void reset()", 1, () -> {
            for (Type type : Type.ELEMENTS) {
                source.line("shared_%s = %s; for (int i = 0; i < shared_%3$s.length; i++) shared_%3$s[i] = %2$s;",
                        type.field(), input(type), type.array().field());
            }
            source.line("shared_shapeValue = shared_baseValue;");
        });
        source.block("public void observeState()", 1, () -> {
            Type.ELEMENTS.forEach(type -> source.line("observe(shared_%s); observeElements(shared_%s);", type.field(),
                    type.array().field()));
            source.line("observe(volatileValue);");
        });
    }

    static String input(Type type) {
        if (type == BASE || type == BOOLEAN) {
            return type == BASE ? "new Base((int) nextLong())" : "nextLong() < 0";
        }
        return "(%s) %s".formatted(type, type.isFloating() ? "nextDouble()" : "nextLong()");
    }

    private void staticMethod() {
        String name = source.newName("method");
        Type result = source.anyType();
        List<Type> types = new ArrayList<>();
        List<String> parameters = new ArrayList<>();
        boolean isSmall = source.oneIn(3);
        beginMethod(isSmall ? 20 : METHOD_BUDGET);
        for (int count = source.below(source.oneIn(4) ? 24 : 5); count > 0; count--) {
            Type type = source.anyType();
            String parameter = source.newName("p");
            source.addVariable(parameter, type, true);
            types.add(type);
            parameters.add(type + " " + parameter);
        }
        String modifiers = source.oneIn(8) ? "static synchronized" : "static";
        source.block("%s %s %s(%s)".formatted(modifiers, result, name, String.join(", ", parameters)), 1, () -> {
            statements.jumps.add("return " + expressions.of(result, 0));
            if (!isSmall) {
                declareLocals();
                statements.several(7);
                statements.observeVariables();
            }
            source.line("return %s;", expressions.of(result, 3));
        });
        source.methods.add(new Source.Method(name, result, types, source.cost + 5));
    }

    private void disturb() {
        source.block("public void disturb()", 1, () -> {
            for (String late : List.of("Late", "Later")) {
                source.line("if (%s && (tick & 3) == 0) shared_baseValue = %s.make(tick);", source.late(), late);
            }
            source.line("if %s throw new Failure(tick);", source.rare());
            source.line("if %s churn();", source.rare());
        });
    }

    private void step() {
        Kernels kernels = new Kernels(source, expressions);
        List<String> kernelCalls = Stream.generate(kernels::write).limit(Runner.IS_SMALL ? 1 : 3).toList();
        beginMethod(STEP_BUDGET);
        source.block("public void step()", 1, () -> {
            kernelCalls.forEach(call -> source.line("%s", call));
            for (int count = 0; count < 4; count++) {
                Type type = count == 0 ? INT : source.numberType();
                source.line("%s input%d = %s;", type, count, input(type));
                source.addVariable("input" + count, type, true);
            }
            for (Source.Method method : source.methods) {
                source.line("observe(%s);", expressions.call(method, source.below(2)));
            }
            statements.several(Runner.IS_SMALL ? 2 : 4);
            statements.observeVariables();
        });
    }

    private void longRun() {
        beginMethod(Double.MAX_VALUE);
        source.block("public %svoid longRun()".formatted(source.oneIn(5) ? "synchronized " : ""), 1, () -> {
            declareLocals();
            source.budget = source.cost + LONG_LOOP_BUDGET;
            statements.longLoop();
            statements.observeVariables();
        });
    }

    private void beginMethod(double budget) {
        source.cost = 0;
        source.budget = budget;
        source.variables.clear();
        statements.jumps.clear();
    }

    /** Sometimes more than there are registers. */
    private void declareLocals() {
        for (int count = 2 + source.below(source.oneIn(5) ? 28 : 4); count > 0; count--) {
            statements.declare(source.anyType());
        }
    }
}
