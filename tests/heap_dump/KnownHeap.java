import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;

/** Builds what ReadDump looks for. Then it dumps the heap to the file that is named, or else runs out of memory. */
public class KnownHeap {
    static final int NODE_COUNT = 60_000;
    static final int LONG_LENGTH = 300_000; // such an array spans several of the file's blocks

    static class Base {
        byte aByte = -2;
        long aLong = 0x0102030405060708L;
    }

    static class Sample extends Base {
        boolean aBoolean = true;
        char aChar = 0x20AC;
        short aShort = -3;
        int anInt = 0x01020304;
        float aFloat = 1.5f;
        double aDouble = -2.25;
        String text = "caf\u00e9";
        char[] chars = {'a', 0x20AC};
        int[] ints = {1, -2};
        int[] none = {};
        long[] longs = new long[LONG_LENGTH];
        Node[] nodes = new Node[LONG_LENGTH];
    }

    record Node(int number, Node next) {}

    static class OnStack {}

    static class Garbage {}

    public static class Plugin {}

    /** Only an instance of its Plugin keeps it alive. */
    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static Sample sample = new Sample();
    static Object plugin;
    static double aStatic = 0.5;

    static void dump(String[] args) throws Exception {
        OnStack onStack = new OnStack();
        try {
            if (args.length > 0) {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
            } else {
                plugin = new long[1 << 30];
            }
        } catch (OutOfMemoryError expected) {
            // The VM has dumped the heap.
        }
        Reference.reachabilityFence(onStack);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < NODE_COUNT; i++) {
            sample.nodes[LONG_LENGTH - 1] = new Node(i, sample.nodes[LONG_LENGTH - 1]);
        }
        sample.longs[LONG_LENGTH - 1] = Long.MIN_VALUE + 1;
        plugin = new Garbage();
        try (InputStream bytes = KnownHeap.class.getResourceAsStream("KnownHeap$Plugin.class")) {
            plugin = new PluginLoader().define(bytes.readAllBytes()).getConstructor().newInstance();
        }
        dump(args);
    }
}
