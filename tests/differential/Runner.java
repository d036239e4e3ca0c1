package differential;

import java.io.FileOutputStream;
import java.io.PrintStream;

/**
 * Runs programs in the VM under test: `Runner RESULTS CLASS...`. Appends a line to RESULTS for each program, with its
 * name and its checksum after each quarter of its steps and after its long loop.
 */
public final class Runner {
    /** Small programs have fewer methods and take fewer steps. */
    static final boolean IS_SMALL = Boolean.getBoolean("small");
    static final int DEFAULT_CALLS = IS_SMALL ? 2000 : 20_000;
    private static final int CALLS = Integer.getInteger("calls", DEFAULT_CALLS);
    private static final int RESET_INTERVAL = 500, TRACES_PER_INTERVAL = 2;

    public interface Program {
        void reset();

        void step();

        void longRun();

        void observeState();

        /** Runs inside each `opaque` call. */
        void disturb();
    }

    private static int tracesLeft;

    private Runner() {}

    public static void main(String[] arguments) throws Exception {
        try (PrintStream results = new PrintStream(new FileOutputStream(arguments[0], true))) {
            for (int i = 1; i < arguments.length; i++) {
                results.println(run(arguments[i]));
            }
        }
    }

    private static String run(String name) throws ReflectiveOperationException {
        Program program = (Program) Class.forName(name).getConstructor().newInstance();
        Support.start(program, name.hashCode());
        StringBuilder result = new StringBuilder(name);
        boolean longRunIsFirst = name.hashCode() % 2 == 0; // whichever part is first sees the late classes load
        for (int part = 0; part < 5; part++) {
            if (part == (longRunIsFirst ? 0 : 4)) {
                Support.tick = 0;
                runInterval(program, program::longRun, 1);
                Support.tick = 0;
            } else {
                for (int calls = 0; calls < CALLS / 4; calls += RESET_INTERVAL) {
                    runInterval(program, program::step, RESET_INTERVAL);
                }
            }
            result.append(' ').append(Long.toHexString(Support.checksum));
        }
        return result.toString();
    }

    private static void runInterval(Program program, Runnable action, int calls) {
        program.reset();
        tracesLeft = TRACES_PER_INTERVAL;
        for (int i = 0; i < calls; i++, Support.tick++) {
            try {
                action.run();
            } catch (RuntimeException exception) {
                observeEscaped(exception);
            }
        }
        program.observeState();
    }

    private static void observeEscaped(RuntimeException exception) {
        Support.observe(exception);
        if (tracesLeft-- > 0) {
            Support.observe(String.valueOf(exception.getMessage()).hashCode());
            for (StackTraceElement frame : exception.getStackTrace()) {
                if (frame.getModuleName() == null) {
                    Support.observe(frame.getLineNumber());
                }
            }
        }
    }
}
