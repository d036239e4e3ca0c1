package stress;

import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The programs that the tests of this package run in child VMs. The first argument names a method. */
public final class Subjects {
    private static final long HOUR_MILLIS = 3_600_000;
    private static final Object LOCK = new Object();
    private static List<String> words;
    private static int count;
    private static boolean plainFlag;
    private static volatile boolean flag;
    private static volatile Object sink;

    private interface Task {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Throwable {
        words = List.of(args).subList(1, args.length);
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

    /** Each round has a new referent, since one that got to be old would outlast thousands of young collections. */
    private static int allocateUntilCleared(int bytes) {
        for (int allocations = 1;; allocations++) {
            WeakReference<Object> weak = new WeakReference<>(new Object());
            sink = new byte[bytes];
            if (weak.get() == null) {
                return allocations;
            }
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
        int allocations = allocateUntilCleared(10_000);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
        for (Object value : List.of(order, new Object().hashCode(), System.nanoTime(), System.currentTimeMillis(),
                new Random().nextLong(), allocations)) {
            System.out.println(value);
        }
    }

    static void secureRandoms() throws Exception {
        System.out.println(UUID.randomUUID());
        for (String algorithm : List.of("NativePRNG", "NativePRNGBlocking", "SHA1PRNG", "DRBG")) {
            SecureRandom random = SecureRandom.getInstance(algorithm);
            System.out.println(random.nextLong());
            System.out.println(HexFormat.of().formatHex(random.generateSeed(8)));
        }
    }

    /** Prints things that would shift with the size of the environment, or with a class more or less. */
    static void countsBytesToACollection() throws Exception {
        sink = System.getenv();
        Task task = () -> count++;
        race(task, task);
        System.out.println(allocateUntilCleared(200) + " " + task);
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

    /** Each cycle closes, and then a third thread breaks it. */
    static void brokenCycles() throws Exception {
        ReadWriteLock a = new ReentrantReadWriteLock();
        Lock b = new ReentrantLock();
        List<Task> waits = List.of(a.readLock()::lockInterruptibly, a.writeLock()::lockInterruptibly,
                () -> a.writeLock().tryLock(Long.MAX_VALUE, TimeUnit.NANOSECONDS));
        for (Task wait : waits) {
            a.writeLock().lock();
            Thread victim = start("victim", false, () -> {
                b.lock();
                try {
                    wait.run();
                } catch (InterruptedException expected) {
                    b.unlock();
                }
            });
            Thread.sleep(10);
            start("breaker", false, () -> {
                Thread.sleep(10);
                victim.interrupt();
            });
            b.lock();
            b.unlock();
            a.writeLock().unlock();
        }
        Gate gate = new Gate();
        gate.acquire(1);
        start("opener", false, () -> {
            Thread.sleep(10);
            gate.release(1);
        });
        gate.acquire(1);
    }

    /** It notes an owner, but any thread may release it. */
    private static final class Gate extends AbstractQueuedSynchronizer {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean tryAcquire(int unused) {
            boolean isTaken = compareAndSetState(0, 1);
            if (isTaken) {
                setExclusiveOwnerThread(Thread.currentThread());
            }
            return isTaken;
        }

        @Override
        protected boolean tryRelease(int unused) {
            setExclusiveOwnerThread(null);
            return compareAndSetState(1, 0);
        }
    }

    /** At each wait, the only time-out that is pending is of a thread that looks like the collector's. */
    static void waitsForBackgroundTimeOuts() throws Exception {
        start("poller", true, () -> new ReferenceQueue<>().remove(100)).join();
        CountDownLatch finalized = new CountDownLatch(1);
        sink = new Object() {
            @Override
            @SuppressWarnings("deprecation")
            protected void finalize() throws InterruptedException {
                Thread.sleep(100);
                finalized.countDown();
            }
        };
        sink = null;
        System.gc();
        finalized.await();
    }

    public static void premain(String unused) throws InterruptedException {
        start("agent", false, () -> System.out.println("the agent's thread ran")).join();
    }

    /** Right uses of park, in which the real wake-up comes early or is not needed. */
    static void parksRightly() throws Exception {
        start("early", false, () -> {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
        }).join();
        AtomicBoolean isOpen = new AtomicBoolean();
        race(() -> {
            sink = Thread.currentThread();
            while (!isOpen.get()) {
                LockSupport.park();
            }
            sink = null;
        }, () -> {
            isOpen.compareAndSet(false, true);
            LockSupport.unpark((Thread) sink);
        });
        CountDownLatch latch = new CountDownLatch(1);
        race(latch::await, latch::countDown);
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
        Thread waiter = start("first", Boolean.getBoolean("daemon"), () -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        });
        start("second", false, () -> Thread.sleep(1));
        waiter.join();
        if (Boolean.getBoolean("exits")) {
            System.exit(0);
        }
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

    static void echoesAndNeedsInput() throws Exception {
        words.forEach(System.out::println);
        check(System.in.read() >= 0);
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
