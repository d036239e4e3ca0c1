package corners;

import com.sun.management.HotSpotDiagnosticMXBean;
import corners.Corner.Feature;
import corners.Corner.Round;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the VM itself does for a program: stacks, classes, interning, hashes and dumps. */
final class Machinery {
    static final Map<String, Feature> FEATURES = Map.of(
        "deep-traces", depth -> () -> descend(depth, () -> count(Arrays.stream(new Exception().getStackTrace()))),
        "deep-throws", depth -> () -> caught(depth),
        "stack-walker", depth -> () -> descend(depth, () -> StackWalker.getInstance()
            .walk(frames -> count(frames.map(StackWalker.StackFrame::toStackTraceElement)))),
        "class-churn", Machinery::classChurn,
        "interning", Machinery::interning,
        "identity-hashes", count -> () -> IntStream.range(0, count).filter(i -> new Object().hashCode() >= 0).count(),
        "weak-references", count -> () -> IntStream.range(0, count).mapToObj(i -> new WeakReference<>(new int[1]))
            .toArray().length,
        "heap-dump", Machinery::heapDump);

    public static final class Plugin implements IntSupplier {
        @Override
        public int getAsInt() {
            return 7;
        }
    }

    private static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private Machinery() {}

    private static long descend(int depth, Round bottom) throws Throwable {
        return depth == 0 ? bottom.run() : descend(depth - 1, bottom) + 1;
    }

    private static long count(Stream<StackTraceElement> frames) {
        return frames.filter(frame -> frame.getMethodName().equals("descend")).count();
    }

    private static long caught(int depth) throws Throwable {
        try {
            return descend(depth, () -> Long.parseLong("none"));
        } catch (NumberFormatException e) {
            return depth;
        }
    }

    private static Round classChurn(int count) throws Exception {
        try (InputStream input = Machinery.class.getResourceAsStream("Machinery$Plugin.class")) {
            byte[] bytes = input.readAllBytes();
            return () -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    sum += ((IntSupplier) new PluginLoader().define(bytes).getConstructor().newInstance()).getAsInt();
                }
                return sum;
            };
        }
    }

    private static Round interning(int count) {
        return () -> IntStream.range(0, 100 * count).map(i -> ("name" + i).intern().length()).sum();
    }

    private static Round heapDump(int thousands) throws Exception {
        String[] live = IntStream.range(0, 1000 * thousands).mapToObj(Integer::toString).toArray(String[]::new);
        Path file = Files.createTempDirectory("dump").resolve("heap.hprof");
        return () -> {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file.toString(), true);
            Files.delete(file);
            return Arrays.hashCode(live);
        };
    }
}
