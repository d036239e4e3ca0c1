package textbook;

import support.Race;

/** Two threads start to initialise two classes that need each other. */
public final class InitializerCycle {
    static final class Egg {
        static final Object PARENT = new Hen();
    }

    static final class Hen {
        static final Object ORIGIN = new Egg();
    }

    public static void main(String[] arguments) throws Exception {
        if (Race.isRepaired(arguments)) {
            new Egg();
        }
        Race.run(() -> new Egg(), () -> new Hen());
    }
}
