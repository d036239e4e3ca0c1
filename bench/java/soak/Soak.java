package soak;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javax.management.ObjectName;

/**
 * Runs Tomcat, H2, thread churn and class-loader churn side by side. It prints a line of progress at intervals, which
 * bench/soak judges, and ends at the first failure. Scale: seconds.
 */
public final class Soak {
    private static final int SAMPLE_COUNT = 30;
    private static final Map<String, AtomicLong> ROUNDS = new ConcurrentSkipListMap<>();

    private interface Round {
        void run() throws Exception;
    }

    /** Gets hot enough to be compiled, and makes a lambda's class too. */
    public static final class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int count) {
            return IntStream.range(0, count).map(number -> ("#" + number).length()).sum();
        }
    }

    private static final class PluginLoader extends ClassLoader {
        Class<?> definePlugin() throws IOException {
            try (InputStream input = Soak.class.getResourceAsStream("Soak$Plugin.class")) {
                byte[] bytes = input.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    private static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("not true: " + claim);
        }
    }

    private static void churnLoaders() throws Exception {
        IntUnaryOperator plugin = (IntUnaryOperator) new PluginLoader().definePlugin().getConstructor().newInstance();
        check(plugin.applyAsInt(10_000) == 48_890, "the plug-in counts characters");
    }

    private static void churnThreads() throws InterruptedException {
        List<Integer> shared = new ArrayList<>();
        List<Thread> threads = IntStream.range(0, 20).mapToObj(number -> new Thread(() -> {
            for (int i = 0; i < 100; i++) {
                synchronized (shared) {
                    shared.add(number);
                }
            }
        })).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        check(shared.stream().mapToInt(Integer::intValue).sum() == 19_000, "no addition is lost");
    }

    private static void repeat(String name, Round round) {
        AtomicLong count = new AtomicLong();
        ROUNDS.put(name, count);
        new Thread(() -> {
            try {
                for (; ; count.incrementAndGet()) {
                    round.run();
                }
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name).start();
    }

    /** What is in use, and not what the allocator keeps in hand. */
    private static long nativeKilobytes() throws Exception {
        String report = (String) ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmNativeMemory", new Object[] {new String[0]},
            new String[] {String[].class.getName()});
        return Long.parseLong(report.replaceFirst("(?s).*allocated=(\\d+).*", "$1"))
            + ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() / 1024;
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        repeat("tomcat", () -> apps.Tomcat.main(new String[] {"20"}));
        repeat("h2", () -> apps.H2.main(new String[] {"8"}));
        repeat("threads", Soak::churnThreads);
        repeat("loaders", Soak::churnLoaders);
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            Thread.sleep(Long.parseLong(args[0]) * 1000 / SAMPLE_COUNT);
            System.gc();
            long residentPages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
            System.out.println("sample native-kb=" + nativeKilobytes() + " resident-kb=" + residentPages * 4 + " "
                + ROUNDS.toString().replaceAll("[{},]", ""));
        }
        Runtime.getRuntime().halt(0); // H2's shutdown hook would close the database under a round
    }
}
