package kernels;

/** Recursive static calls with one and with three arguments. */
public final class StaticCalls extends Kernel {
    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    @Override
    long round(int seed) {
        return fibonacci(21 + seed % 2) + takeuchi(18 + seed, 12 + seed, 6 + seed);
    }

    public static void main(String[] args) throws Throwable {
        new StaticCalls().run(args);
    }
}
