import java.lang.ref.WeakReference;

/**
 * Is a 64 MB array freed once its variable will not be read again? Tenure frees it in all three variants. HotSpot's
 * interpreter, and Tenure with -XX:+KeepDeadLocals, free it only in the last, where its slot is overwritten.
 *
 * <pre>
 * scripts/run examples/Liveness.java
 * scripts/run -XX:+KeepDeadLocals examples/Liveness.java
 * </pre>
 */
public class Liveness {
    static WeakReference<byte[]> watched;

    static byte[] allocate() {
        byte[] array = new byte[64 << 20];
        watched = new WeakReference<>(array);
        return array;
    }

    static void collectAndReport(String variant) {
        System.gc();
        System.out.println(variant + ": " + (watched.refersTo(null) ? "freed" : "kept"));
    }

    static void inScope() {
        byte[] placeholder = allocate();
        placeholder[0] = 1;
        collectAndReport("variable in scope");
    }

    static void blockClosed() {
        {
            byte[] placeholder = allocate();
            placeholder[0] = 1;
        }
        collectAndReport("block closed");
    }

    static void slotReused() {
        {
            byte[] placeholder = allocate();
            placeholder[0] = 1;
        }
        int takesTheSameSlot = 0;
        collectAndReport("slot reused by an int");
    }

    public static void main(String[] args) {
        inScope();
        blockClosed();
        slotReused();
    }
}
