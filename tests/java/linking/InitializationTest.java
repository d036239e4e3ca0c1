// stress-interval: 500
package linking;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** JVMS 5.5: when classes are initialised, in which order, and what failures and races do. */
public class InitializationTest {
    static final StringBuffer LOG = new StringBuffer();

    public static void main(String[] args) {
        Check.run(InitializationTest.class, args);
    }

    static int log(String name) {
        LOG.append(name).append(' ');
        return 1;
    }

    static void logged(String expected) {
        equal(expected, LOG.toString().trim());
        LOG.setLength(0);
    }

    interface Root { int X = log("Root"); default void root() {} }
    interface Plain extends Root { int X = log("Plain"); }
    interface Rich extends Root { int X = log("Rich"); default void rich() {} }
    static class Parent { static int x = log("Parent"); }
    static class Kid extends Parent implements Plain, Rich { static int x = log("Kid"); }

    static void testSuperclassThenInterfacesWithDefaults() {
        new Kid();
        logged("Parent Root Rich Kid");
        equal(1, Plain.X);
        logged("Plain");
    }

    interface Upper { int X = log("Upper"); default void upper() {} }
    interface Lower extends Upper { int Y = log("Lower"); }

    static void testInterfaceLeavesItsSuperinterfaceAlone() {
        equal(1, Lower.Y);
        logged("Lower");
    }

    static class Declarer { static int x = log("Declarer"); static void run() {} }
    static class Heir extends Declarer { static int y = log("Heir"); }

    static void testOnlyTheDeclaringClassIsInitialised() {
        Heir.run();
        Heir.x++;
        logged("Declarer");
    }

    static class Passive { static int x = log("Passive"); static void run() {} }

    static void testPassiveUsesDoNotInitialise() throws Throwable {
        Object array = new Passive[1][1];
        that(!(array instanceof Passive), "an array is no Passive");
        Class.forName(Passive.class.getName(), false, Passive.class.getClassLoader()).getDeclaredMethods();
        Class.forName(Passive[].class.getName());
        MethodHandle run = MethodHandles.lookup().findStatic(Passive.class, "run", MethodType.methodType(void.class));
        logged("");
        run.invokeExact();
        logged("Passive");
    }

    static class ByPut { static int x = log("ByPut"); }
    static class ByName { static int x = log("ByName"); }
    static class ByField { static int x = log("ByField"); }
    static class ByLookup { static int x = log("ByLookup"); }
    static class ByNew { static int x = log("ByNew"); ByNew(int argument) {} }

    static void testActiveUsesInitialise() throws Exception {
        ByPut.x = 5;
        equal(5, ByPut.x);
        Class.forName(ByName.class.getName());
        equal(1, ByField.class.getDeclaredField("x").get(null));
        MethodHandles.lookup().ensureInitialized(ByLookup.class);
        new ByNew(log("argument"));
        logged("ByPut ByName ByField ByLookup ByNew argument");
    }

    static class Empty { static int x = log("Empty"); static void nothing() {} }

    static void testEmptyStaticMethodStillInitialisesFromAHotLoop() {
        for (int i = 0; i < 200_000; i++) {
            if (i == 199_999) {
                Empty.nothing();
            }
        }
        logged("Empty");
    }

    static class Collects {
        static { System.gc(); }
        static String join(String first, long number, String second) { return first + number + second; }
    }

    static void testArgumentsSurviveACollectionInTheInitialiser() {
        equal("a7b", Collects.join(new String("a"), 7, new String("b")));
    }

    static class Hen { static int early = 1; static int egg = Egg.seen; static int late = 2; }
    static class Egg { static int seen = Hen.early * 10 + Hen.late; }

    static void testRecursiveRequestSeesPartialState() {
        equal(10, Hen.egg);
    }

    static void testConstantValuesAreSetBeforeTheInitialiser() throws Throwable {
        Class<?> probe = new ClassBuilder("public class Probe")
                .field("public static i I", 5).field("public static final j J", 6L).field("public static d D", 7.5)
                .field("public static c C", 65).field("public static s Ljava/lang/String;", "text")
                .field("public static copy I")
                .method("static <clinit>()V", "getstatic Probe.i I; putstatic Probe.copy I; return").load();
        equal(5, probe.getField("copy").get(null));
        equal(6L, probe.getField("j").get(null));
        equal(7.5, probe.getField("d").get(null));
        equal('A', probe.getField("c").get(null));
        same("text", probe.getField("s").get(null));
    }

    static int raise(RuntimeException exception) {
        throw exception;
    }

    static class Faulty {
        static int x = 1;
        static int y = read() + raise(new IllegalStateException("broken"));
        static int read() { return x; }
    }
    static class FaultyKid extends Faulty {}

    static void testFailureIsWrappedOnceAndThenRemembered() {
        Throwable first = throwsExactly(ExceptionInInitializerError.class, null, () -> Faulty.x++);
        equal("java.lang.IllegalStateException: broken", String.valueOf(first.getCause()));
        String message = "Could not initialize class " + Faulty.class.getName();
        for (Check.Action use : new Check.Action[] {() -> Faulty.x++, () -> Faulty.read(), () -> new Faulty(),
                () -> new FaultyKid()}) {
            Throwable later = throwsExactly(NoClassDefFoundError.class, message, use);
            equal("java.lang.ExceptionInInitializerError: Exception "
            + "java.lang.IllegalStateException: broken [in thread \"main\"]",
                    String.valueOf(later.getCause()));
        }
        throwsExactly(NoClassDefFoundError.class, "Could not initialize class " + FaultyKid.class.getName(),
                () -> new FaultyKid());
    }

    static class Fatal { static { if (LOG != null) throw new InternalError("fatal"); } }

    static void testErrorsAreNotWrapped() {
        throwsExactly(InternalError.class, "fatal", () -> new Fatal());
    }

    /** Runs the sites that it depends on while it is being initialised, and then fails. */
    static class LateFailure {
        static int x;
        static void nothing() {}
        static {
            for (int site = 0; site < 12; site++) {
                useLateFailure(site % 4);
            }
            raise(new IllegalStateException());
        }
    }

    static int useLateFailure(int site) {
        switch (site) {
            case 0 -> LateFailure.x = 1;
            case 1 -> LateFailure.nothing();
            case 2 -> new LateFailure();
            default -> { return LateFailure.x; }
        }
        return 0;
    }

    static void testSitesRunDuringInitialisationKeepTheirCheck() {
        throwsExactly(ExceptionInInitializerError.class, () -> useLateFailure(0));
        for (int site : new int[] {0, 1, 2, 3}) {
            contains("LateFailure", throwsExactly(NoClassDefFoundError.class, () -> useLateFailure(site)).getMessage());
        }
    }

    static final CountDownLatch READER_IS_READY = new CountDownLatch(1);
    static Thread reader;

    static int readSlow() {
        return Slow.value;
    }

    static class Slow {
        static int value;
        static {
            readSlow();
            reader = Threads.start(InitializationTest::expectSlowToBeFinished);
            try {
                READER_IS_READY.await();
                Thread.sleep(20);
            } catch (InterruptedException e) {
                Check.unexpected(e);
            }
            System.gc();
            value = 42;
        }
    }

    static void expectSlowToBeFinished() {
        Thread.currentThread().interrupt();
        READER_IS_READY.countDown();
        equal(42, readSlow());
        that(Thread.interrupted(), "waiting for a class leaves the interrupt status alone");
    }

    static void testOtherThreadsWaitForTheInitialiser() throws Exception {
        equal(42, readSlow());
        reader.join();
    }

    public static final AtomicInteger RUNS = new AtomicInteger();

    static void testRacingThreadsInitialiseOnce() throws Exception {
        ClassBuilder racer = new ClassBuilder("public class Racer").field("public static run I")
                .method("static <clinit>()V", """
                invokestatic java/lang/Thread.yield()V
                getstatic linking/InitializationTest.RUNS Ljava/util/concurrent/atomic/AtomicInteger;
                invokevirtual java/util/concurrent/atomic/AtomicInteger.incrementAndGet()I
                putstatic Racer.run I; return""");
        Class<?>[] copies = new Class<?>[50];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = racer.load();
        }
        CyclicBarrier start = new CyclicBarrier(4);
        Threads.inParallel(4, thread -> {
            for (int i = 0; i < copies.length; i++) {
                start.await();
                equal(i + 1, copies[i].getField("run").get(null));
            }
        });
    }

    static class Locked { static int x = 3; }

    static void testInitialisationDoesNotLockTheClassObject() throws Exception {
        synchronized (Locked.class) {
            Threads.start(() -> equal(3, Locked.x)).join();
        }
    }

    static void testOldInitialiserNeedNotBeStatic() throws Throwable {
        ClassBuilder old = new ClassBuilder(50, "class Old").field("static x I")
                .method("<clinit>()V", "iconst_4; putstatic Old.x I; return")
                .method("static get()I", "getstatic Old.x I; ireturn");
        equal(4, Loader.call(old.load(), "get"));
    }
}
