package kernels;

/** Throws through finally blocks: with a stack trace, without one, and from failed checks. */
public final class Exceptions extends Kernel {
    @SuppressWarnings("serial")
    private static final class Signal extends RuntimeException {
        Signal() {
            super(null, null, false, false);
        }
    }

    private final int[] small = new int[2];
    private long unwound;

    private int descend(int depth, int kind) {
        if (depth == 0) {
            return switch (kind) {
                case 0 -> throw new IllegalStateException("with a trace");
                case 1 -> throw new Signal();
                case 2 -> small[kind];
                default -> kind;
            };
        }
        try {
            return descend(depth - 1, kind) + 1;
        } finally {
            unwound++;
        }
    }

    @Override
    long round(int seed) {
        long sum = 0;
        for (int i = seed; i < seed + 2000; i++) {
            try {
                sum += descend(i % 7, i & 3);
            } catch (Signal signal) {
                sum += 3;
            } catch (IllegalStateException | IndexOutOfBoundsException failure) {
                sum += i;
            }
        }
        return sum + unwound;
    }

    public static void main(String[] args) throws Throwable {
        new Exceptions().run(args);
    }
}
