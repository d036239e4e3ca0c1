// flags: -Xbatch
package tiers;

import static support.Check.equal;
import static support.Check.that;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;
import support.Loader;
import support.Threads;

/** Code that assumed a method had no override must give way, in every thread, when one is loaded. */
public class InvalidationTest {
    static final int WARM = 30_000;

    public static void main(String[] args) {
        Check.run(InvalidationTest.class, args);
    }

    /** By name, so that verifying this class loads none of them early. */
    @SuppressWarnings("unchecked")
    static <T> T create(String name) {
        try {
            return (T) Class.forName("tiers.InvalidationTest$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Light {
        boolean isRed() {
            return true;
        }
    }

    static class GreenLight extends Light {
        @Override
        boolean isRed() {
            return false;
        }
    }

    static volatile Light light = new Light();

    static long waitAtLight(AtomicInteger arrived) {
        long turns = 0;
        long twice = 0;
        while (light.isRed()) {
            twice += 2;
            if (++turns == 10 * WARM) {
                arrived.incrementAndGet();
            }
        }
        return twice - 2 * turns;
    }

    static void testSpinningThreadsSeeTheOverride() throws Exception {
        AtomicInteger arrived = new AtomicInteger();
        Thread changer = Threads.start(() -> {
            Check.eventually("all are spinning", () -> arrived.get() == 3);
            light = create("GreenLight");
        });
        Threads.inParallel(3, index -> equal(0L, waitAtLight(arrived)));
        changer.join();
    }

    static class Price {
        int cents() {
            return 1;
        }
    }

    static class HighPrice extends Price {
        @Override
        int cents() {
            return 1000;
        }
    }

    static Price price = new Price();

    static double totalAround(CountDownLatch gate, long large, double half, String text) throws InterruptedException {
        int before = price.cents();
        gate.await();
        return before + price.cents() + large + half + text.length();
    }

    static void testBlockedThreadsSeeTheOverrideWhenTheyWake() throws Exception {
        CountDownLatch open = new CountDownLatch(0);
        for (int i = 0; i < WARM; i++) {
            totalAround(open, i, 0.5, "abc");
        }
        CountDownLatch gate = new CountDownLatch(1);
        Thread[] sleepers = new Thread[3];
        for (int i = 0; i < sleepers.length; i++) {
            long large = 1L << 40 + i;
            sleepers[i] = Threads.start(() -> equal(large + 1004.5, totalAround(gate, large, 0.5, "abc")));
            Threads.awaitState(sleepers[i], Thread.State.WAITING);
        }
        price = create("HighPrice");
        System.gc();
        gate.countDown();
        for (Thread sleeper : sleepers) {
            sleeper.join();
        }
    }

    static class Weight {
        int grams() {
            return 1;
        }
    }

    static class Heavy extends Weight {
        @Override
        int grams() {
            return 100;
        }
    }

    static Weight weight = new Weight();

    static int weighOnTheWayUp(int depth, Runnable atBottom) {
        if (depth == 0) {
            atBottom.run();
            return 0;
        }
        return weight.grams() + weighOnTheWayUp(depth - 1, atBottom) + weight.grams();
    }

    static void testEveryFrameOfTheLoadingThreadGivesWay() {
        Runnable[] idle = {() -> {}, () -> {}, () -> {}};
        for (int i = 0; i < WARM / 10; i++) {
            equal(40, weighOnTheWayUp(20, idle[i % 3]));
        }
        equal(20 * 101, weighOnTheWayUp(20, () -> weight = create("Heavy")));
    }

    abstract static class Animal {
        abstract int legs();
    }

    static class Dog extends Animal {
        @Override
        int legs() {
            return 4;
        }
    }

    abstract static class Biped extends Animal {
        @Override
        int legs() {
            return 2;
        }
    }

    static class Hen extends Biped {}

    static int legsOf(Animal animal) {
        return animal.legs();
    }

    static void testOverrideThatAnAbstractClassHandsDown() throws Exception {
        Class.forName("tiers.InvalidationTest$Biped");
        Animal dog = create("Dog");
        int legs = 0;
        for (int i = 0; i < WARM; i++) {
            legs += legsOf(dog);
        }
        equal(4 * WARM + 2, legs + legsOf(create("Hen")));
    }

    static class Account {
        int fee() {
            return 1;
        }

        synchronized int charge(Object inner, Runnable meanwhile) {
            synchronized (inner) {
                meanwhile.run();
                return Thread.holdsLock(this) && Thread.holdsLock(inner) ? account.fee() : -1;
            }
        }
    }

    static class DearAccount extends Account {
        @Override
        int fee() {
            return 50;
        }
    }

    static Account account = new Account();

    static int chargeUnderLocks(Object outer, Account charged, Object inner, Runnable meanwhile) {
        synchronized (outer) {
            int fee = charged.charge(inner, meanwhile);
            return Thread.holdsLock(outer) && !Thread.holdsLock(inner) && !Thread.holdsLock(charged) ? fee : -2;
        }
    }

    static void testLocksSurviveInTheirHolderAndInThoseWhoWaitForThem() throws Exception {
        Object outer = new Object();
        Object inner = new Object();
        Account charged = account;
        Runnable[] idle = {() -> {}, () -> {}, () -> {}};
        for (int i = 0; i < WARM; i++) {
            equal(1, chargeUnderLocks(outer, charged, inner, idle[i % 3]));
        }
        Thread[] waiter = new Thread[1];
        equal(50, chargeUnderLocks(outer, charged, inner, () -> {
            waiter[0] = Threads.start(() -> equal(50, chargeUnderLocks(new Object(), charged, inner, idle[0])));
            while (waiter[0].getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
            account = create("DearAccount");
        }));
        waiter[0].join();
        that(!Thread.holdsLock(outer), "the outer lock is free");
    }

    static int countUnderPrivateLock(int value) {
        StringBuffer local = new StringBuffer(0);
        synchronized (local) {
            if (value < 0) {
                local.notifyAll(); // throws unless the lock is held
                return Thread.holdsLock(local) ? -1 : -2;
            }
            return local.length() + 1;
        }
    }

    static void testTrapInsideALockThatNoOtherThreadCanSee() {
        int sum = 0;
        for (int i = 0; i < WARM; i++) {
            sum += countUnderPrivateLock(i);
        }
        for (int i = 0; i < 1000; i++) {
            sum += countUnderPrivateLock(-1);
        }
        equal(WARM - 1000, sum);
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int callSite() throws Throwable {
        return (int) INVOKER.invokeExact();
    }

    static void testCallSiteThatKeepsChanging() throws Throwable {
        for (int target = 0; target < 40; target++) {
            SITE.setTarget(MethodHandles.constant(int.class, target));
            int sum = 0;
            for (int i = 0; i < 2000; i++) {
                sum += callSite();
            }
            equal(2000 * target, sum);
        }
    }

    public static class Tool {
        public int size() {
            return 1;
        }
    }

    public static class LargeTool extends Tool {
        @Override
        public int size() {
            return 2;
        }
    }

    static int sizeOf(Tool tool) {
        return tool.size();
    }

    static final MutableCallSite SWITCH = new MutableCallSite(MethodHandles.constant(boolean.class, true));
    static final MethodHandle IS_ON = SWITCH.dynamicInvoker();
    static long turnsWhileOn;

    static void testALoopSeesTheTargetThatSyncAllPublishes() throws Exception {
        FutureTask<Void> loop = new FutureTask<>(() -> {
            try {
                while ((boolean) IS_ON.invokeExact()) {
                    turnsWhileOn++;
                }
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            return null;
        });
        Thread thread = new Thread(loop);
        thread.setDaemon(true);
        thread.start();
        Check.eventually("the loop is hot", () -> turnsWhileOn > 100L * WARM);
        SWITCH.setTarget(MethodHandles.constant(boolean.class, false));
        MutableCallSite.syncAll(new MutableCallSite[] {SWITCH});
        Check.eventually("the loop ends", loop::isDone);
        loop.get();
    }

    static void testRacingDefinitionsOfOneSubclass() throws Exception {
        String name = "tiers.InvalidationTest$LargeTool";
        byte[] bytes = Loader.bytesOf(Class.forName(name));
        for (int round = 0; round < 20; round++) {
            Loader loader = new Loader();
            AtomicInteger sizes = new AtomicInteger();
            Threads.inParallel(3, index -> {
                try {
                    sizes.addAndGet(sizeOf((Tool) loader.define(name, bytes).getConstructor().newInstance()));
                } catch (LinkageError duplicate) {
                    for (int i = 0; i < 1000; i++) {
                        sizes.addAndGet(sizeOf(new Tool()));
                    }
                }
            });
            equal(2002, sizes.get());
        }
    }
}
