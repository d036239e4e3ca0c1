import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

/** Times dumps of its own heap and threads, on any JVM. Usage: Dumps.java MAP-ENTRIES THREADS RUNS */
public class Dumps {
    static final int STACK_DEPTH = 50;
    static final Map<Integer, String> DATA = new HashMap<>();
    static int runs;

    static void descend(int depth, CountDownLatch arrived) {
        if (depth > 0) {
            descend(depth - 1, arrived);
            return;
        }
        arrived.countDown();
        while (true) {
            LockSupport.park();
        }
    }

    static Object command(String name, String... arguments) throws Exception {
        return ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                name, new Object[] {arguments}, new String[] {String[].class.getName()});
    }

    static void time(String name, Path file, Callable<?> action) throws Exception {
        double[] millis = new double[runs];
        long bytes = 0;
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            action.call();
            millis[run] = (System.nanoTime() - start) / 1e6;
            if (file != null) {
                bytes = Files.size(file);
                Files.delete(file);
            }
        }
        Arrays.sort(millis);
        System.out.printf("%-16s %9.1f ms%s%n", name, millis[runs / 2], file == null ? "" : ", " + bytes + " bytes");
    }

    public static void main(String[] args) throws Exception {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            DATA.put(i, "value " + i);
        }
        CountDownLatch arrived = new CountDownLatch(Integer.parseInt(args[1]));
        for (long i = arrived.getCount(); i > 0; i--) {
            Thread thread = new Thread(() -> descend(STACK_DEPTH, arrived));
            thread.setDaemon(true);
            thread.start();
        }
        arrived.await();
        runs = Integer.parseInt(args[2]);
        command("vmUptime");
        Path folder = Files.createTempDirectory("dumps");
        Path file = folder.resolve("heap.hprof");
        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        time("dumpHeap", file, () -> {
            diagnostic.dumpHeap(file.toString(), true);
            return null;
        });
        time("histogram", null, () -> command("gcClassHistogram"));
        time("Thread.print", null, () -> command("threadPrint"));
        time("Thread.print -l", null, () -> command("threadPrint", "-l"));
        time("dumpAllThreads", null, () -> ManagementFactory.getThreadMXBean().dumpAllThreads(true, false));
        Files.delete(folder);
    }
}
