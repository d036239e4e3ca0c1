import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The job that tenure-lab's tests measure. The property {@code mode} picks its behaviour. */
public class Job {
    static final int MEGABYTE = 1 << 20;
    static final Object[] kept = new Object[20_000];

    /** About 400 bytes an object, of which one in six replaces an old one. */
    static void churn(int count) {
        Random random = new Random(1);
        for (int i = 0; i < count; i++) {
            byte[] bytes = new byte[200 + random.nextInt(400)];
            kept[random.nextInt(6) == 0 ? random.nextInt(kept.length) : 0] = bytes;
            if (i == count / 2) {
                System.gc();
            }
        }
    }

    static void hold(int megabytes) {
        List<byte[]> held = new ArrayList<>();
        while (held.size() < megabytes * 1024) {
            held.add(new byte[1000]);
        }
    }

    static void inThread(Runnable work) throws InterruptedException {
        Thread worker = new Thread(work, "worker");
        worker.start();
        worker.join();
    }

    /** Unless the file is there, makes it and hangs. */
    static void stall(Path marker) throws Exception {
        if (!Files.exists(marker)) {
            Files.writeString(Path.of(marker + ".new"), Long.toString(ProcessHandle.current().pid()));
            Files.move(Path.of(marker + ".new"), marker);
            Thread.sleep(300_000);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (System.getProperty("mode", "churn")) {
            case "churn" -> churn(Integer.getInteger("count", 100_000));
            case "worker" -> inThread(() -> hold(20));
            case "pool" -> {
                ExecutorService pool = Executors.newSingleThreadExecutor();
                pool.submit(() -> hold(10_000));
                pool.shutdown();
            }
            case "direct" -> inThread(() -> ByteBuffer.allocateDirect(1000 * MEGABYTE));
            case "talk" -> System.out.println("Expect no java.lang.OutOfMemoryError today");
            case "throw" -> throw new IllegalStateException(args.length > 0 ? args[0] : "thrown");
            case "stall" -> stall(Path.of("stalled"));
            default -> { }
        }
    }
}
