// stress-interval: 500
package threads;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import support.Check;
import support.Threads;

/** Starting and ending threads, and what they inherit. */
public class LifecycleTest {
    public static void main(String[] args) {
        Check.run(LifecycleTest.class, args);
    }

    static void testMainThread() {
        Thread main = Thread.currentThread();
        equal("Thread[main,5,main]", main.toString());
        equal(List.of(1L, "system", true, false),
                List.of(main.getId(), main.getThreadGroup().getParent().getName(), main.isAlive(), main.isDaemon()));
    }

    static void testStates() throws Exception {
        Thread[] seen = new Thread[1];
        Thread thread = new Thread(() -> {
            seen[0] = Thread.currentThread();
            same(Thread.State.RUNNABLE, seen[0].getState());
            seen[0].setName("a name much longer than Linux keeps \u4e16");
            seen[0].setPriority(Thread.MIN_PRIORITY);
        });
        same(Thread.State.NEW, thread.getState());
        thread.start();
        thread.join();
        same(thread, seen[0]);
        same(Thread.State.TERMINATED, thread.getState());
        same(null, thread.getThreadGroup());
        that(!thread.isAlive() && !Thread.getAllStackTraces().containsKey(thread), "the thread is gone");
        throwsExactly(IllegalThreadStateException.class, thread::start);
    }

    static void testUncaughtExceptionReachesTheHandler() throws Exception {
        Error error = new Error();
        Throwable[] handled = new Throwable[1];
        Thread thread = new Thread(() -> { throw error; });
        thread.setUncaughtExceptionHandler((failed, thrown) -> handled[0] = thrown);
        thread.start();
        thread.join();
        same(error, handled[0]);
    }

    static void testInheritance() throws Exception {
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        ThreadLocal<String> own = new ThreadLocal<>();
        inherited.set("parent");
        own.set("parent");
        Threads.start(() -> {
            equal("parent", inherited.get());
            same(null, own.get());
            that(new Thread().isDaemon(), "a daemon's child is a daemon");
        }).join();
    }

    static void testThreadsComeAndGoDuringCollections() throws Exception {
        int[] ran = new int[3];
        Threads.inParallel(3, starter -> {
            for (int i = 0; i < 200; i++) {
                Thread child = Threads.start(() -> ran[starter]++);
                if (i % 50 == starter) {
                    System.gc();
                    Thread.getAllStackTraces();
                }
                child.join();
            }
        });
        equal(new int[] {200, 200, 200}, ran);
    }

    static void testImpossibleStackIsAnOutOfMemoryError() throws Exception {
        Check.contains("unable to create native thread",
                throwsExactly(OutOfMemoryError.class, () -> Threads.start(1L << 60, () -> {})).getMessage());
        Threads.start(() -> {}).join();
    }

    static void testExecutorsAndQueues() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        SynchronousQueue<Integer> handOff = new SynchronousQueue<>();
        var total = pool.submit(() -> {
            int sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += handOff.take();
            }
            return sum;
        });
        for (int i = 1; i <= 1000; i++) {
            handOff.put(i);
        }
        equal(500_500, total.get());
        equal(42, CompletableFuture.supplyAsync(() -> 6, pool)
                .thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        pool.shutdown();
    }
}
