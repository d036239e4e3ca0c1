// stress-interval: 200
package exceptions;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** JVMS 2.10 and 2.11.10: finding a handler, and what happens to monitors on the way. */
public class UnwindingTest {
    public static void main(String[] args) {
        Check.run(UnwindingTest.class, args);
    }

    static Object run(String code, Object argument) throws Throwable {
        return Loader.call(new ClassBuilder(49, "class Probe").method("static run(Ljava/lang/Object;)I", code).load(),
                "run", argument);
    }

    static void testFirstMatchingEntryWins() throws Throwable {
        String code = """
                catch try end first java/io/IOException; catch try end second java/lang/Exception
                catch try end third java/lang/IllegalStateException; catch try end any
                try: aload 0; checkcast java/lang/Throwable; athrow; end:
                first: iconst_1; ireturn; second: iconst_2; ireturn; third: iconst_3; ireturn
                any: iconst_4; ireturn""";
        equal(1, run(code, new java.io.EOFException()));
        equal(2, run(code, new IllegalStateException()));
        equal(2, run(code, null));
        equal(4, run(code, new Error()));
    }

    static void testRangeIncludesItsStartButNotItsEnd() throws Throwable {
        equal(1, run("catch try end handler; iconst_1; iconst_0; try: idiv; end: ireturn; handler: iconst_1; ireturn",
                null));
        throwsExactly(ArithmeticException.class,
                () -> run("catch try end handler; try: iconst_1; iconst_0; end: idiv; ireturn; "
                + "handler: iconst_1; ireturn", null));
    }

    static void testHandlerThatCoversItself() throws Throwable {
        equal(3, run("""
                catch again end again
                iconst_0; istore 1; aconst_null
                again: pop; iinc 1 1; iconst_1; iload 1; iconst_3; idiv; idiv; pop; end: iload 1; ireturn""", null));
    }

    static void testHandlerSeesTheLocalsAsTheyWereAtTheThrow() {
        int progress = 0;
        long wide = 0;
        int[] array = new int[3];
        try {
            for (int i = 0; ; i++) {
                progress = i + 1;
                array[i] = i;
                wide += 1L << 32;
            }
        } catch (ArrayIndexOutOfBoundsException expected) {
            equal(4, progress);
            equal(3L << 32, wide);
        }
    }

    static synchronized void descend(int depth, Object[] locks, StringBuilder trail) {
        try {
            synchronized (locks[depth]) {
                descend(depth + 1, locks, trail);
            }
        } finally {
            trail.append(depth);
        }
    }

    static void testUnwindingRunsFinallyBlocksAndReleasesMonitors() throws Exception {
        Object[] locks = {new Object(), new Object(), UnwindingTest.class, new Object()};
        StringBuilder trail = new StringBuilder();
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> descend(0, locks, trail));
        equal("43210", trail.toString());
        Threads.start(() -> {
            for (Object lock : locks) {
                synchronized (lock) {
                    lock.notify();
                }
            }
        }).join();
    }

    static void testMonitorsMayBeReleasedInAnyOrder() throws Throwable {
        Object lock = new Object();
        equal(0, run("""
                aload 0; monitorenter; ldc 'other; monitorenter; aload 0; monitorexit
                aload 0; invokestatic java/lang/Thread.holdsLock(Ljava/lang/Object;)Z; ldc 'other
                monitorexit; ireturn""", lock));
        that(!Thread.holdsLock("other"), "both are released");
    }

    static void testMonitorMisuse() {
        throwsExactly(IllegalMonitorStateException.class,
                () -> run("aload 0; monitorexit; iconst_0; ireturn", new Object()));
        throwsExactly(NullPointerException.class, () -> run("aload 0; monitorenter; iconst_0; ireturn", null));
        throwsExactly(NullPointerException.class, () -> run("aload 0; monitorexit; iconst_0; ireturn", null));
    }

    static void testSynchronizedMethodThatReleasedItsOwnMonitor() {
        for (String exit : new String[] {"return", "aconst_null; athrow"}) {
            ClassBuilder probe = new ClassBuilder("class Probe").method("static synchronized run()V",
                    "ldc $0; monitorexit; " + exit, jdk.internal.org.objectweb.asm.Type.getObjectType("Probe"));
            throwsExactly(IllegalMonitorStateException.class, () -> Loader.call(probe.load(), "run"));
        }
    }

    static void testSynchronizedMethodThatOverwritesThis() throws Throwable {
        Object probe = new ClassBuilder("public class Probe implements java/lang/Runnable").constructor()
                .method("public synchronized run()V", "iconst_1; istore 0; invokestatic java/lang/System.gc()V; return")
                .load().getConstructor().newInstance();
        ((Runnable) probe).run();
        that(!Thread.holdsLock(probe), "the receiver is released");
    }

    static void testSuppressedExceptions() {
        Throwable thrown = throwsExactly(IllegalStateException.class, "body", () -> {
            java.io.Closeable resource = () -> { throw new java.io.IOException("close"); };
            try (resource) {
                throw new IllegalStateException("body");
            }
        });
        equal("close", thrown.getSuppressed()[0].getMessage());
    }
}
