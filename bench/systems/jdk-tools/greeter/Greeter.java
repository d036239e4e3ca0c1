package greeter;

/** Greets. */
public final class Greeter extends java.util.logging.Level {
    private static final long serialVersionUID = 7;

    private Greeter() {
        super("hello", 1);
    }

    /**
     * Prints the greeting.
     *
     * @param args ignored
     */
    public static void main(String[] args) {
        System.out.println(new Greeter() + " from " + Greeter.class.getModule());
    }
}
