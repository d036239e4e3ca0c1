package heap;

import java.util.Random;
import support.Parallel;
import support.Report;

/** Young objects are stored all over an old table, amid garbage. Scale: live megabytes, roughly. */
public final class ScatteredStores {
    private static final class Cell {
        long[] value = new long[1];
    }

    public static void main(String[] args) throws Exception {
        int cells = Integer.parseInt(args[0]) * 24_000 / Parallel.THREADS;
        Report.result("stores", Parallel.run(Parallel.THREADS, shard -> scatter(new Random(shard), new Cell[cells])));
    }

    private static long scatter(Random random, Cell[] table) {
        for (int i = 0; i < table.length; i++) {
            table[i] = new Cell();
        }
        long[][] garbage = new long[16][];
        long sum = 0;
        for (long store = 0; store < table.length * 4L; store++) {
            int index = random.nextInt(table.length);
            sum += table[index].value[0];
            if (store % 4 == 0) {
                table[index] = new Cell();
            }
            table[index].value = new long[] {store};
            for (int i = 0; i < garbage.length; i++) {
                garbage[i] = new long[8];
            }
        }
        return sum;
    }
}
