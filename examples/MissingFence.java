import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/**
 * A buffer's cleaner frees its memory while a method of the buffer is still using it: once the method has read its last
 * field, nothing refers to {@code this}. The window is tiny, so the program all but always works. Stress finds it:
 *
 * <pre>
 *   build/home/bin/javac -d build/examples examples/MissingFence.java
 *   build/home/bin/tenure -XX:GCStressInterval=10 -cp build/examples MissingFence
 *   build/home/bin/tenure-stress -- -cp build/examples MissingFence
 * </pre>
 *
 * With the argument {@code fenced} the method ends in {@code Reference.reachabilityFence(this)}, and never fails.
 */
public class MissingFence {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final int BUFFERS = 100;
    private static final int LENGTH = 20;

    /** Stands for native memory. */
    private static final class Memory implements Runnable {
        private volatile boolean isFreed;

        String read(int address) {
            if (isFreed) {
                throw new IllegalStateException("use after free");
            }
            return Integer.toHexString(address);
        }

        @Override
        public void run() {
            isFreed = true;
        }
    }

    private final Memory memory = new Memory();

    MissingFence() {
        CLEANER.register(this, memory);
    }

    private static String dump(Memory memory) {
        StringBuilder text = new StringBuilder();
        for (int address = 0; address < LENGTH; address++) {
            text.append(memory.read(address));
        }
        return text.toString();
    }

    String dump() {
        return dump(memory);
    }

    String fencedDump() {
        try {
            return dump(memory);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public static void main(String[] args) {
        boolean isFenced = args.length > 0 && args[0].equals("fenced");
        int length = 0;
        for (int i = 0; i < BUFFERS; i++) {
            length += (isFenced ? new MissingFence().fencedDump() : new MissingFence().dump()).length();
        }
        System.out.println("dumped " + length + " digits");
    }
}
