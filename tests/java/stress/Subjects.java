package stress;

import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The programs that the tests of this package run in child VMs. The argument names a method. */
public final class Subjects {
    private static final long HOUR_MILLIS = 3_600_000;
    private static final Object LOCK = new Object();
    private static int count;
    private static boolean plainFlag;
    private static volatile boolean flag;
    private static volatile Object sink;

    private interface Task {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Throwable {
        try {
            Subjects.class.getDeclaredMethod(args[0]).invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static Thread start(String name, boolean isDaemon, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.setDaemon(isDaemon);
        thread.start();
        return thread;
    }

    private static void race(Task first, Task second) throws InterruptedException {
        for (Thread thread : List.of(start("first", false, first), start("second", false, second))) {
            thread.join();
        }
    }

    private static void check(boolean condition) {
        if (!condition) {
            throw new AssertionError("the subject's check has failed");
        }
    }

    /** Prints a line for each thing that a seed decides. */
    static void everything() throws Exception {
        StringBuffer order = new StringBuffer();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int task = 0; task < 12; task++) {
            int number = task;
            pool.execute(() -> order.append(number).append(' '));
        }
        pool.shutdown();
        check(pool.awaitTermination(1, TimeUnit.DAYS));
        WeakReference<Object> weak = new WeakReference<>(new Object());
        int allocations = 0;
        for (; weak.get() != null; allocations++) {
            sink = new byte[10_000];
        }
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
        for (Object value : List.of(order, new Object().hashCode(), System.nanoTime(), System.currentTimeMillis(),
                new Random().nextLong(), allocations)) {
            System.out.println(value);
        }
    }

    static void longWaits() throws Exception {
        long start = System.currentTimeMillis();
        Thread.sleep(HOUR_MILLIS);
        LockSupport.parkUntil(start + 2 * HOUR_MILLIS);
        check(!new CountDownLatch(1).await(1, TimeUnit.HOURS));
        System.out.println((System.currentTimeMillis() - start + 10) / HOUR_MILLIS + " hours");
    }

    static void workOutlastsNoTimeOut() throws Exception {
        Thread worker = start("worker", false, () -> {
            for (int i = 0; i < 3_000_000; i++) {
                count++;
            }
        });
        worker.join(60_000);
        System.out.println(count);
    }

    static void spins() throws Exception {
        AtomicBoolean isLocked = new AtomicBoolean(true);
        race(() -> {
            while (!plainFlag) {
                continue;
            }
            while (!isLocked.compareAndSet(false, true)) {
                Thread.onSpinWait();
            }
            while (!flag) {
                continue;
            }
        }, () -> {
            plainFlag = true;
            Thread.sleep(HOUR_MILLIS);
            isLocked.set(false);
            Thread.sleep(HOUR_MILLIS);
            flag = true;
        });
        System.out.println("done");
    }

    /** A daemon that never stops keeps the run from being idle. */
    static void monitorCycle() throws Exception {
        start("busy", true, () -> {
            for (;;) {
                count++;
            }
        });
        CountDownLatch both = new CountDownLatch(2);
        StringBuilder other = new StringBuilder();
        race(() -> nest(LOCK, other, both), () -> nest(other, LOCK, both));
    }

    private static void nest(Object outer, Object inner, CountDownLatch both) throws InterruptedException {
        synchronized (outer) {
            both.countDown();
            both.await();
            synchronized (inner) {
                count++;
            }
        }
    }

    static void lockCycle() throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        Lock a = new ReentrantLock();
        Lock b = new ReentrantLock();
        race(() -> nestLocks(a, b, both), () -> nestLocks(b, a, both));
    }

    private static void nestLocks(Lock outer, Lock inner, CountDownLatch both) throws InterruptedException {
        outer.lock();
        both.countDown();
        both.await();
        inner.lock();
    }

    private static final CountDownLatch INITIALIZING = new CountDownLatch(2);

    private static void meet() {
        INITIALIZING.countDown();
        while (INITIALIZING.getCount() > 0) {
            Thread.yield();
        }
    }

    private static final class Egg {
        static {
            meet();
            sink = new Hen();
        }
    }

    private static final class Hen {
        static {
            meet();
            sink = new Egg();
        }
    }

    static void initializerCycle() throws Exception {
        race(() -> sink = new Egg(), () -> sink = new Hen());
    }

    /** Nobody ever notifies, and a spurious wake-up would let the waiter finish. */
    static void lostWakeUp() throws Exception {
        race(() -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        }, () -> Thread.sleep(1));
    }

    static void lostWakeUpBesideTimer() throws Exception {
        new Timer(true).schedule(new TimerTask() {
            @Override
            public void run() {
                count++;
            }
        }, 0, 1000);
        new CountDownLatch(1).await();
    }

    static void waitWithoutLoop() throws Exception {
        race(() -> {
            synchronized (LOCK) {
                if (!flag) {
                    LOCK.wait();
                }
                check(flag);
            }
        }, () -> {
            synchronized (LOCK) {
                flag = true;
                LOCK.notifyAll();
            }
        });
    }

    static void notifiesInOrder() throws Exception {
        List<String> woken = new ArrayList<>();
        for (String name : List.of("first", "second")) {
            start(name, true, () -> {
                synchronized (LOCK) {
                    while (!flag) {
                        LOCK.wait();
                    }
                    woken.add(name);
                }
            });
            Thread.sleep(10);
        }
        synchronized (LOCK) {
            flag = true;
            LOCK.notify();
        }
        Thread.sleep(10);
        check(woken.equals(List.of("first")));
    }

    static void loopback() throws Exception {
        StringBuffer order = new StringBuffer();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            race(() -> {
                try (Socket socket = server.accept()) {
                    for (int b; (b = socket.getInputStream().read()) >= 0; order.append('s')) {
                        socket.getOutputStream().write(b);
                    }
                }
            }, () -> {
                try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    for (int i = 0; i < 5; i++, order.append('c')) {
                        socket.getOutputStream().write(i);
                        check(socket.getInputStream().read() == i);
                    }
                }
            });
            server.setSoTimeout(50);
            try {
                server.accept();
            } catch (SocketTimeoutException expected) {
                order.append(" timed out");
            }
        }
        System.out.println(order);
    }

    static void sleepsBesideAccept() throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        start("acceptor", true, server::accept);
        Thread.sleep(HOUR_MILLIS);
        check(!Boolean.getBoolean("fails"));
        System.out.println("awake");
    }

    static void lostUpdate() throws Exception {
        race(() -> count++, () -> count++);
        check(count == 2);
    }

    static void guardedUpdate() throws Exception {
        Task task = () -> {
            synchronized (LOCK) {
                count++;
            }
        };
        race(task, task);
        check(count == 2);
    }

    static void sharedMap() throws Exception {
        Map<Integer, Integer> map = new HashMap<>();
        race(() -> map.put(1, 1), () -> map.put(2, 2));
        System.exit(map.size() == 2 && map.containsKey(1) && map.containsKey(2) ? 0 : 3);
    }

    /** Runs that shared their start would share the file, which the first of them deletes. */
    static void makesFileFirst() throws Exception {
        Path file = Path.of(System.getProperty("folder"), Long.toString(System.nanoTime()));
        Files.writeString(file, "text");
        race(() -> Files.delete(file), () -> count++);
    }

    static void readsFileThroughout() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile(System.getProperty("file"), "r")) {
            check(file.read() == 'a');
            race(() -> check(file.read() == 'b'), () -> count++);
        }
    }

    static void threadDies() throws Exception {
        start("doomed", false, () -> check(false)).join();
        System.out.println("survived");
    }

    static void neverEnds() {
        while (!flag) {
            count++;
        }
    }

    static void overtakes() throws Exception {
        for (int round = 0; round < 5000; round++) {
            count = 0;
            race(() -> count++, () -> count++);
            if (count == 1) {
                System.out.println("an update was lost in a few rounds");
                return;
            }
        }
    }
}
