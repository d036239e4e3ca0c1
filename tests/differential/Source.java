package differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A program being written: its text, its random choices, the names in scope and an estimate of its running time.
 * A statement is one line, or a block from a line that ends in an opening brace: Reducer relies on that.
 */
final class Source {
    /** Rare conditions first hold somewhere below this tick. */
    static final int TICKS = Runner.DEFAULT_CALLS;

    record Variable(String name, Type type, boolean isAssignable) {}

    record Method(String name, Type result, List<Type> parameters, double cost) {}

    /** Methods call only those finished before them, so every program ends. */
    final List<Method> methods = new ArrayList<>();
    final List<Variable> variables = new ArrayList<>();
    /** Operations spent so far by one call of the current method, and how many it may spend. */
    double cost, budget;
    /** How often the current statement runs in one call. */
    double frequency = 1;

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final List<Type> favourites = new ArrayList<>(List.of(Type.INT, Type.INT));
    private final boolean loadsLateAnywhere;
    private int indent, names;

    Source(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong()); // Random starts alike for neighbouring seeds
        loadsLateAnywhere = oneIn(3);
        while (favourites.size() < 6) {
            favourites.add(pick(Type.ELEMENTS));
        }
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    long bits() {
        return random.nextLong();
    }

    boolean oneIn(int n) {
        return below(n) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return choices[below(choices.length)];
    }

    /** Each program favours a few types, so that its values meet and its arrays alias. */
    Type elementType() {
        return pick(oneIn(5) ? Type.ELEMENTS : favourites);
    }

    Type numberType() {
        Type type = elementType();
        return Type.NUMBERS.contains(type) ? type : Type.LONG;
    }

    Type anyType() {
        return switch (below(12)) {
            case 0, 1 -> elementType().array();
            case 2 -> Type.BASE;
            case 3 -> Type.SHAPE;
            default -> elementType();
        };
    }

    /** A condition that is false until late, and then holds a few times. */
    String rare() {
        int tick = 1 + below(TICKS);
        return switch (below(4)) {
            case 0 -> "(tick == %d)".formatted(tick);
            case 1 -> "(tick >> 5 == %d)".formatted(1 + (tick >> 5));
            default -> "(tick > %d && (tick & 1023) == %d)".formatted(tick, below(1024));
        };
    }

    /** In some programs only `disturb` loads the late classes, and so always under frames that are compiled. */
    String lateClass() {
        return loadsLateAnywhere ? pick("Late", "Later") : pick("Left", "Right");
    }

    /** A condition that is false until late, and then holds for good. */
    String late() {
        return "(tick > %d)".formatted(below(TICKS));
    }

    void spend(double operations) {
        cost += operations * frequency;
    }

    boolean canAfford(double operations) {
        return cost + operations * frequency <= budget;
    }

    String newName(String prefix) {
        return prefix + names++;
    }

    void addVariable(String name, Type type, boolean isAssignable) {
        variables.add(new Variable(name, type, isAssignable));
    }

    List<Variable> variablesOf(Type type) {
        return variables.stream().filter(variable -> variable.type().equals(type)).toList();
    }

    void line(String format, Object... arguments) {
        String line = format.formatted(arguments);
        indent -= line.startsWith("}") ? 1 : 0;
        text.append("    ".repeat(indent)).append(line).append('\n');
        indent += line.endsWith("{") ? 1 : 0;
    }

    /** Writes code that runs `times` as often as the code around it, and whose variables end with it. */
    void scope(double times, Runnable body) {
        int outerCount = variables.size();
        double outerFrequency = frequency;
        frequency *= times;
        body.run();
        frequency = outerFrequency;
        variables.subList(outerCount, variables.size()).clear();
    }

    void block(String head, double times, Runnable body) {
        line("%s {", head);
        scope(times, body);
        line("}");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
