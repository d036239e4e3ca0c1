// tenure-only
// not-in: stress keep-dead-locals sanitize
package launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import jdk.internal.misc.Unsafe;
import support.Check;
import support.Child;

/**
 * A process that has used up its address space gets OutOfMemoryErrors, and goes on. ASan's allocator reserves its
 * addresses beforehand, so no limit stops it.
 */
public class NativeMemoryTest {
    public static void main(String[] args) {
        Check.run(NativeMemoryTest.class, args);
    }

    static class Glutton {
        static void attempt(String what, Runnable action) {
            try {
                action.run();
            } catch (OutOfMemoryError | InternalError | LinkageError e) {
                System.out.println(what);
            }
        }

        public static void main(String[] args) throws Exception {
            Runnable loadsClasses = () -> IntStream.range(0, 9).boxed().map(i -> String.format("%d", i) + i).toList();
            Runnable startsThread = () -> new Thread().start();
            long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]);
            new ProcessBuilder("prlimit", "--pid=" + ProcessHandle.current().pid(), "--as=" + (pages + 16384) * 4096)
                    .start().waitFor();
            for (long size = 1 << 24; size >= 16; size /= 2) {
                try {
                    while (true) {
                        Unsafe.getUnsafe().allocateMemory(size);
                    }
                } catch (OutOfMemoryError expected) {
                    continue;
                }
            }
            attempt("no classes", loadsClasses);
            attempt("no thread", startsThread);
            System.gc();
            System.out.println("alive");
        }
    }

    static class Churner {
        public static void main(String[] args) {
            Set<Long> megabytes = new HashSet<>();
            long[] blocks = new long[3000];
            for (int round = 0; round < 10; round++) {
                for (int i = 0; i < blocks.length; i++) {
                    blocks[i] = Unsafe.getUnsafe().allocateMemory(10_000);
                    megabytes.add(blocks[i] >> 20);
                }
                for (long block : blocks) {
                    Unsafe.getUnsafe().freeMemory(block);
                }
            }
            System.out.print(megabytes.size());
        }
    }

    /** Each round takes 30 MB. */
    static void testManyFreedBlocksAreUsedAgain() throws Exception {
        int megabytes = Integer.parseInt(
                Child.run("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", Churner.class.getName()).exits(0).stdout);
        Check.that(megabytes < 60, "the blocks lay in " + megabytes + " MB");
    }

    static void testExhaustionIsAnError() throws Exception {
        Child.run("-Xmx32m", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", Glutton.class.getName()).exits(0)
                .stdoutHas("no thread\nalive\n");
    }
}
