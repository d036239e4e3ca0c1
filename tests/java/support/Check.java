package support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.TreeMap;

/** Runs a test's cases. A failed check reports itself and lets the case go on; the exit code is then 1. */
public final class Check {
    public interface Action {
        void run() throws Throwable;
    }

    public interface Condition {
        boolean holds() throws Exception;
    }

    private static final int PATIENCE_MILLIS = 60_000;
    private static volatile boolean failed;
    private static volatile String currentCase = "main";

    private Check() {}

    /** Runs the named cases, or with no names every static method called test..., and exits if one failed. */
    public static void run(Class<?> test, String[] names) {
        TreeMap<String, Method> cases = new TreeMap<>();
        for (Method method : test.getDeclaredMethods()) {
            if (method.getName().startsWith("test")) {
                method.setAccessible(true);
                cases.put(method.getName(), method);
            }
        }
        that(!cases.isEmpty(), "the test has cases");
        for (String name : names.length > 0 ? Arrays.asList(names) : cases.keySet()) {
            currentCase = name;
            try {
                Objects.requireNonNull(cases.get(name), "no such case").invoke(null);
            } catch (InvocationTargetException e) {
                unexpected(e.getCause());
            } catch (IllegalAccessException e) {
                unexpected(e);
            }
        }
        if (failed) {
            System.exit(1);
        }
    }

    public static void fail(String message) {
        failed = true;
        StringBuilder report = new StringBuilder("FAILED ").append(currentCase);
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getFileName() != null && frame.getFileName().endsWith("Test.java")) {
                report.append(" ").append(frame.getFileName()).append(":").append(frame.getLineNumber());
                if (frame.getMethodName().equals(currentCase)) {
                    break;
                }
            }
        }
        System.err.println(report.append(": ").append(message));
    }

    public static void unexpected(Throwable thrown) {
        fail("unexpected exception");
        thrown.printStackTrace();
    }

    public static void that(boolean condition, String claim) {
        if (!condition) {
            fail("not true: " + claim);
        }
    }

    /** Compares boxed values, so types must agree, NaN equals NaN and the zeros differ; and arrays by content. */
    public static void equal(Object expected, Object actual) {
        equal(expected, actual, "value");
    }

    public static void equal(Object expected, Object actual, String what) {
        if (!Objects.deepEquals(expected, actual)) {
            fail(what + "\n  expected " + show(expected) + "\n  but got  " + show(actual));
        }
    }

    public static void same(Object expected, Object actual) {
        if (expected != actual) {
            fail("expected the very object " + show(expected) + " but got " + show(actual));
        }
    }

    public static void contains(String part, String text) {
        if (text == null || !text.contains(part)) {
            fail("expected \"" + part + "\" in " + show(text));
        }
    }

    public static void matches(String regex, String text) {
        if (text == null || !text.matches(regex)) {
            fail("expected a match of " + regex + " but got " + show(text));
        }
    }

    /** Returns what was thrown; if that is not exactly a {@code type}, fails and returns a stand-in. */
    public static Throwable throwsExactly(Class<? extends Throwable> type, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            if (thrown.getClass() != type) {
                fail("expected " + type.getName() + " but got " + thrown);
                thrown.printStackTrace();
            }
            return thrown;
        }
        fail("expected " + type.getName() + " but nothing was thrown");
        return new AssertionError("nothing was thrown");
    }

    public static Throwable throwsExactly(Class<? extends Throwable> type, String message, Action action) {
        Throwable thrown = throwsExactly(type, action);
        if (thrown.getClass() == type) {
            equal(message, thrown.getMessage(), "message");
        }
        return thrown;
    }

    /** Waits for another thread to make the condition true. The limit only turns a hang into a report. */
    public static void eventually(String claim, Condition condition) throws Exception {
        for (long start = System.currentTimeMillis(); !condition.holds(); Thread.sleep(2)) {
            if (System.currentTimeMillis() - start > PATIENCE_MILLIS) {
                fail("never became true: " + claim);
                return;
            }
        }
    }

    private static String show(Object value) {
        return value == null ? "null" : Arrays.deepToString(new Object[] {value}) + " " + value.getClass().getName();
    }
}
