package kernels;

/** Calls into native/jni_kernel.c, which reads arrays, fields and strings and calls back. */
public final class Jni extends Kernel {
    static {
        System.loadLibrary("jni_kernel");
        findMembers();
    }

    private final int[] numbers = new int[32];
    private int offset;

    private static native void findMembers();

    private static native int add(int a, int b);

    private static native long sum(int[] numbers);

    private static native int firstByte(String text);

    /** Returns {@code twice(value + offset)}. */
    private native int callBack(int value);

    private int twice(int value) {
        return 2 * value;
    }

    @Override
    long round(int seed) {
        long total = 0;
        offset = seed;
        for (int i = 0; i < 4000; i++) {
            numbers[i % numbers.length] = add(add(add(i, seed), i), 1);
            total += sum(numbers) + callBack(i) + firstByte("native text");
        }
        return total;
    }

    public static void main(String[] args) throws Throwable {
        new Jni().run(args);
    }
}
