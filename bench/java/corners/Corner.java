package corners;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import support.Report;

/**
 * Times one feature, named by the property "workload", once it is warm. Scale: the size of its input. The VMs under
 * comparison take short turns, by locking the file that the property "baton" names, so a host whose speed swings slows
 * them alike.
 */
public final class Corner {
    private static final long WARM_UP_NANOS = 2_000_000_000;
    private static final long TURN_NANOS = 25_000_000;
    private static final int TURNS = 20;
    private static final int HANDOVER_MILLIS = 2;

    /** Gives the same result each time. */
    interface Round {
        long run() throws Throwable;
    }

    interface Feature {
        Round prepare(int size) throws Throwable;
    }

    private Corner() {}

    private static long repeat(Round round, long expected, long nanos) throws Throwable {
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; count++) {
            if (round.run() != expected) {
                throw new AssertionError("round " + count + " gave another result");
            }
        }
        return count;
    }

    public static void main(String[] args) throws Throwable {
        Map<String, Feature> features = new HashMap<>(Machinery.FEATURES);
        features.putAll(Threading.FEATURES);
        features.putAll(InputOutput.FEATURES);
        features.putAll(Library.FEATURES);
        features.putAll(Text.FEATURES);
        features.putAll(Conversions.FEATURES);
        features.putAll(Calling.FEATURES);
        features.putAll(Cryptography.FEATURES);
        String name = System.getProperty("workload");
        String shared = System.getProperty("baton");
        try (FileChannel baton = shared != null ? FileChannel.open(Path.of(shared), WRITE)
                : FileChannel.open(Files.createTempFile("baton", null), WRITE, DELETE_ON_CLOSE)) {
            FileLock turn = baton.lock();
            Round round = features.get(name).prepare(Integer.parseInt(args[0]));
            long result = round.run();
            Report.result(name, result);
            repeat(round, result, WARM_UP_NANOS);
            long wall = 0;
            long cpu = -Report.cpuNanos();
            long count = 0;
            for (int i = 0; i < TURNS; i++) {
                turn.release();
                Thread.sleep(HANDOVER_MILLIS);
                turn = baton.lock();
                long start = System.nanoTime();
                count += repeat(round, result, TURN_NANOS);
                wall += System.nanoTime() - start;
            }
            Report.times(wall, cpu + Report.cpuNanos(), count);
        }
    }
}
