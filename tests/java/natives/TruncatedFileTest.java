// tenure-only
package natives;

import static support.Check.equal;
import static support.Check.throwsExactly;

import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import support.Check;
import support.Scratch;
import support.Threads;

/** Touching a mapped file past its end throws by the next call. HotSpot throws too, at no fixed time. */
public class TruncatedFileTest {
    static final int SIZE = 1 << 20;
    static final int LAST = SIZE - 8;

    public static void main(String[] args) {
        Check.run(TruncatedFileTest.class, args);
    }

    static void faults(Runnable access) {
        throwsExactly(InternalError.class, () -> {
            access.run();
            Thread.sleep(0);
            String.valueOf(access);
        });
    }

    static MappedByteBuffer mapAndTruncate(RandomAccessFile file, MapMode mode) throws Exception {
        MappedByteBuffer buffer = file.getChannel().map(mode, 0, SIZE);
        file.setLength(0);
        return buffer;
    }

    static RandomAccessFile open(String name) throws Exception {
        return new RandomAccessFile(Scratch.path(name).toFile(), "rw");
    }

    static void testEveryAccessThrows() throws Exception {
        try (RandomAccessFile file = open("accesses")) {
            MappedByteBuffer buffer = mapAndTruncate(file, MapMode.READ_WRITE);
            faults(() -> buffer.get(LAST));
            faults(() -> buffer.get(LAST));
            faults(() -> buffer.putLong(4093, 1));
            faults(() -> buffer.get(0, new byte[SIZE]));
            faults(() -> buffer.put(1, buffer, SIZE / 2, SIZE / 4));
        }
    }

    static void testTheMappingShowsTheFileOnceItHasGrown() throws Exception {
        try (RandomAccessFile file = open("regrown")) {
            MappedByteBuffer buffer = mapAndTruncate(file, MapMode.READ_WRITE);
            Threads.inParallel(4, index -> {
                for (int i = 0; i < 20; i++) {
                    try {
                        buffer.putLong(LAST, -1);
                        System.gc();
                        String.valueOf(buffer);
                    } catch (InternalError expected) {
                        // An access may instead meet the page that stands in for another thread's.
                    }
                }
            });
            file.seek(LAST);
            file.writeLong(42);
            equal(42L, buffer.getLong(LAST));
        }
    }
}
