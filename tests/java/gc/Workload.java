package gc;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What the children of the collector's tests do. The first argument names it, and the second is its size. */
final class Workload {
    private static final int MB = 1 << 20;

    record Tree(Tree left, Tree right) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int count() {
            return left == null ? 1 : 1 + left.count() + right.count();
        }
    }

    static volatile Object kept;

    private Workload() {}

    public static void main(String[] args) throws Exception {
        int size = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        switch (args[0]) {
            case "garbage" -> garbage(size);
            case "slow-garbage" -> slowGarbage(size);
            case "settled-garbage" -> settledGarbage(size);
            case "objects" -> objects(size);
            case "keep" -> keepThroughGarbage(size);
            case "window" -> window(size);
            case "tree" -> tree(size);
            case "arrays" -> arrays(size);
            case "grow" -> grow(size);
            case "intern" -> intern(size);
            case "buffers" -> buffers(size);
            case "direct" -> directGarbage(size);
            case "soft" -> soft();
            case "burst" -> burst(size);
            case "resident" -> System.out.println(residentMegabytes());
            case "huge-pages" -> System.out.println(megabytesAdvised("hg"));
            case "threads" -> idleThreads(size);
            default -> System.out.println(Runtime.getRuntime().maxMemory());
        }
    }

    static void garbage(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++) {
            Garbage.sink = new byte[1008];
        }
    }

    /** Spends far longer between pauses than in them. */
    static void slowGarbage(int megabytes) throws InterruptedException {
        for (int i = 0; i < megabytes; i++) {
            garbage(1);
            Thread.sleep(5);
        }
    }

    /** A worker that start-up's survivors have woken joins whichever pause is on when it gets a processor. */
    static void settledGarbage(int megabytes) throws Exception {
        for (int i = 0; i < 2; i++) {
            System.gc();
            while (runnableThreads() > 1) {
                Thread.sleep(1);
            }
        }
        garbage(megabytes);
    }

    static long runnableThreads() throws Exception {
        long count = 0;
        for (String task : Path.of("/proc/self/task").toFile().list()) {
            count += Files.readString(Path.of("/proc/self/task", task, "status")).contains("State:\tR") ? 1 : 0;
        }
        return count;
    }

    static void objects(int count) {
        for (int i = 0; i < count; i++) {
            Garbage.sink = new Object();
        }
    }

    static List<byte[]> kilobytes(int count) {
        List<byte[]> list = new ArrayList<>();
        while (list.size() < count) {
            list.add(new byte[1008]);
        }
        return list;
    }

    /** The data is the only young thing that lives when the garbage begins. */
    static void keepThroughGarbage(int kilobytes) {
        System.gc();
        kept = kilobytes(kilobytes);
        garbage(60);
    }

    /** Half of what is allocated lives for the next 32 MB, so young pauses grow with the nursery. */
    static void window(int megabytes) {
        Object[] window = new Object[16 * 1024];
        for (int i = 0; i < megabytes * 512; i++) {
            window[i % window.length] = new byte[1008];
            Garbage.sink = new byte[1008];
        }
    }

    static void tree(int depth) {
        Tree tree = Tree.ofDepth(depth);
        Garbage.untilCollected();
        System.gc();
        System.out.println(tree.count());
    }

    /** Arrays of 256 MB, each with a mark at its end and an object that only it holds. */
    static void arrays(int count) {
        Object[][] arrays = new Object[count][];
        for (int i = 0; i < count; i++) {
            long[] array = new long[32 * MB];
            array[array.length - 1] = i;
            arrays[i] = new Object[] {array, Integer.toString(i)};
        }
        garbage(64);
        System.gc();
        int intact = 0;
        for (int i = 0; i < count; i++) {
            intact += ((long[]) arrays[i][0])[32 * MB - 1] == i && arrays[i][1].equals(Integer.toString(i)) ? 1 : 0;
        }
        System.out.println(intact);
    }

    static void grow(int megabytes) {
        List<byte[]> list = kilobytes(40 * 1024);
        System.gc();
        list.addAll(kilobytes((megabytes - 40) * 1024));
        kept = list;
    }

    /** Keeps every other string, and prints how many are still the canonical ones after both kinds of collection. */
    static void intern(int count) {
        String[] strings = new String[count];
        for (int i = 0; i < count; i++) {
            strings[i / 2] = ("name" + i).intern();
        }
        Garbage.untilCollected();
        System.gc();
        int same = 0;
        for (int i = 1; i < count; i += 2) {
            same += ("name" + i).intern() == strings[i / 2] ? 1 : 0;
        }
        System.out.println(same);
    }

    /** Threads make large arrays of both kinds out of each other's garbage. Prints how many were not empty. */
    static void buffers(int count) throws Exception {
        AtomicInteger spoilt = new AtomicInteger();
        support.Threads.inParallel(4, thread -> {
            for (int i = 0; i < count; i++) {
                long[] numbers = new long[20_000 + i % 7 * 30_000];
                Object[] objects = new Object[40_000 + i % 5 * 50_000];
                objects[0] = numbers;
                boolean isEmpty = Arrays.equals(numbers, new long[numbers.length]);
                for (int at = 1; at < objects.length; at += 64) {
                    isEmpty &= objects[at] == null;
                }
                spoilt.addAndGet(isEmpty ? 0 : 1);
                Arrays.fill((long[]) objects[0], -1);
                if (i % 16 == thread) {
                    System.gc();
                }
            }
        });
        System.out.println(spoilt);
    }

    static void soft() throws InterruptedException {
        SoftReference<Object> reference = new SoftReference<>(new Object());
        for (int i = 0; i < 3; i++) {
            Thread.sleep(2);
            System.gc();
        }
        System.out.println(reference.refersTo(null) ? "cleared" : "kept");
    }

    /** Prints how many megabytes became resident, and how many of them still are once the heap has shrunk. */
    /** Waits for the cleaners after each collection, so that their share of the processor does not matter. */
    static void directGarbage(int megabytes) throws Exception {
        WeakReference<Object> sign = new WeakReference<>(new Object());
        BufferPoolMXBean pool = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(bean -> bean.getName().equals("direct")).findAny().orElseThrow();
        long most = 0;
        for (int i = 0; i < megabytes; i++) {
            kept = ByteBuffer.allocateDirect(MB);
            most = Math.max(most, pool.getMemoryUsed());
            if (sign.refersTo(null)) {
                support.Check.eventually("buffers are freed", () -> pool.getMemoryUsed() < 20 * MB);
                sign = new WeakReference<>(new Object());
            }
        }
        System.out.println(most / MB);
    }

    static void burst(int megabytes) throws Exception {
        long before = residentMegabytes();
        kept = kilobytes(megabytes * 1024);
        long peak = residentMegabytes();
        kept = null;
        support.Check.eventually("the heap shrinks", () -> {
            Thread.sleep(100);
            return Runtime.getRuntime().totalMemory() < 32 * MB;
        });
        support.Check.eventually("memory goes back", () -> residentMegabytes() < before + 32);
        System.out.println(peak - before + " " + (residentMegabytes() - before));
    }

    static void idleThreads(int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> objects(1));
            thread.start();
            thread.join();
        }
    }

    static long residentMegabytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 / MB;
    }

    /** The size of the mappings that have this flag of proc(5). */
    static long megabytesAdvised(String flag) throws IOException {
        long kilobytes = 0;
        long size = 0;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (line.startsWith("Size:")) {
                size = Long.parseLong(line.replaceAll("\\D", ""));
            } else if (line.startsWith("VmFlags:") && line.contains(" " + flag)) {
                kilobytes += size;
            }
        }
        return kilobytes / 1024;
    }
}
