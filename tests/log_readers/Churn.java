import java.util.ArrayList;
import java.util.List;

/** Causes every kind of collection. */
public final class Churn {
    static volatile Object sink;

    public static void main(String[] args) {
        for (int round = 0; round < 3; round++) {
            List<byte[]> kept = new ArrayList<>();
            while (kept.size() < 30_000) {
                kept.add(new byte[1000]);
            }
            sink = kept;
            for (int i = 0; i < 100_000; i++) {
                sink = new byte[1000];
            }
            System.gc();
        }
    }
}
