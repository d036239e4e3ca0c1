package gc;

import java.lang.ref.WeakReference;

/** Watches one 64 MB array without keeping it alive. */
public final class Probe {
    private static volatile WeakReference<byte[]> watched;

    private Probe() {}

    public static byte[] allocate() {
        byte[] array = new byte[64 << 20];
        watched = new WeakReference<>(array);
        return array;
    }

    /** Runs a full collection, and tells whether the array is gone. */
    public static boolean isFreed() {
        System.gc();
        return watched.refersTo(null);
    }
}
