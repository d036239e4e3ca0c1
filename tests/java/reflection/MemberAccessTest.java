// stress-interval: 1000
package reflection;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.throwsExactly;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongUnaryOperator;
import support.Check;

/** Calling methods, making objects and reaching fields and elements by reflection, and dynamic proxies. */
public class MemberAccessTest {
    /** The JDK replaces the VM's native accessor with a generated class after 15 calls. */
    static final int PAST_INFLATION = 20;

    record Frozen(int value) {}

    static double shared;
    private final String label;
    short small;

    private MemberAccessTest(String label) throws IOException {
        if (label == null) {
            throw new IOException("no label");
        }
        this.label = label;
    }

    public static void main(String[] args) {
        Check.run(MemberAccessTest.class, args);
    }

    private String mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return List.of(label, z, b, c, s, i, j, f, d, o).toString();
    }

    static void testArgumentsAreUnboxedAndWidened() throws Exception {
        Method mix = MemberAccessTest.class.getDeclaredMethod("mix", boolean.class, byte.class, char.class, short.class,
                int.class,
                long.class, float.class, double.class, Object.class);
        for (int i = 0; i < PAST_INFLATION; i++) {
            equal("[x, true, -1, c, -2, 65535, -3, 4.0, 0.5, 6]",
                    mix.invoke(new MemberAccessTest("x"), true, (byte) -1, 'c', (byte) -2, '\uffff', -3, 4L, .5f, 6));
        }
    }

    static void testResultsAreBoxed() throws Exception {
        Object[][] results = {{"byteValue", (byte) -1}, {"shortValue", (short) -1}, {"intValue", -1},
                {"longValue", -1L},
            {"floatValue", -1f}, {"doubleValue", -1.0}};
        for (Object[] row : results) {
            equal(row[1], Number.class.getMethod((String) row[0]).invoke(-1));
        }
        equal('\uffff', CharSequence.class.getMethod("charAt", int.class).invoke("\uffff", 0));
        equal(true, List.class.getMethod("isEmpty").invoke(List.of(), (Object[]) null));
        same(null, List.class.getMethod("clear").invoke(new ArrayList<>()));
    }

    static void testBadCalls() throws Exception {
        Method repeat = String.class.getMethod("repeat", int.class);
        throwsExactly(IllegalArgumentException.class, "wrong number of arguments", () -> repeat.invoke("a"));
        throwsExactly(IllegalArgumentException.class, "argument type mismatch", () -> repeat.invoke("a", 1L));
        throwsExactly(IllegalArgumentException.class, "argument type mismatch", () -> repeat.invoke("a", "1"));
        throwsExactly(IllegalArgumentException.class, "argument type mismatch",
                () -> String.class.getMethod("concat", String.class).invoke("a", 1));
        throwsExactly(IllegalArgumentException.class, () -> repeat.invoke("a", (Object) null));
        throwsExactly(IllegalArgumentException.class, "object is not an instance of declaring class",
                () -> repeat.invoke(1, 1));
        throwsExactly(NullPointerException.class, () -> repeat.invoke(null, 1));
        throwsExactly(IllegalAccessException.class, () -> Math.class.getDeclaredConstructor().newInstance());
        throwsExactly(InstantiationException.class, () -> Number.class.getConstructor().newInstance());
    }

    static void testExceptionsAreWrapped() throws Exception {
        Constructor<MemberAccessTest> constructor = MemberAccessTest.class.getDeclaredConstructor(String.class);
        Method parse = Integer.class.getMethod("parseInt", String.class);
        for (int i = 0; i < PAST_INFLATION; i++) {
            equal("made", constructor.newInstance("made").label);
            same(IOException.class, throwsExactly(InvocationTargetException.class,
                    () -> constructor.newInstance((Object) null)).getCause().getClass());
            same(NumberFormatException.class, throwsExactly(InvocationTargetException.class,
                    () -> parse.invoke(null, "x")).getCause().getClass());
        }
    }

    static void testCallerSensitiveMethodsLookPastReflection() throws Exception {
        Method lookup = java.lang.invoke.MethodHandles.class.getMethod("lookup");
        Method forName = Class.class.getMethod("forName", String.class);
        for (int i = 0; i < PAST_INFLATION; i++) {
            same(Frozen.class, forName.invoke(null, Frozen.class.getName()));
        }
        same(MemberAccessTest.class, ((java.lang.invoke.MethodHandles.Lookup) lookup.invoke(null)).lookupClass());
    }

    static void testFields() throws Exception {
        MemberAccessTest holder = new MemberAccessTest("old");
        MemberAccessTest.class.getDeclaredField("shared").setInt(null, 3);
        MemberAccessTest.class.getDeclaredField("small").set(holder, (byte) -4);
        equal(3.0, shared);
        equal(-4L, MemberAccessTest.class.getDeclaredField("small").getLong(holder));
        Field label = MemberAccessTest.class.getDeclaredField("label");
        throwsExactly(IllegalAccessException.class, () -> label.set(holder, "new"));
        label.setAccessible(true);
        label.set(holder, "new");
        equal("new", holder.label);
        Field component = Frozen.class.getDeclaredField("value");
        component.setAccessible(true);
        throwsExactly(IllegalAccessException.class, () -> component.set(new Frozen(1), 2));
    }

    static void testArrays() {
        Object longs = Array.newInstance(long.class, 2);
        Array.setChar(longs, 0, 'A');
        Array.set(longs, 1, (byte) -1);
        equal(new long[] {65, -1}, longs);
        equal(65L, Array.get(longs, 0));
        equal(-1f, Array.getFloat(longs, 1));
        equal(2, Array.getLength(longs));
        equal(new String[1][2][], Array.newInstance(String[].class, 1, 2));
        Check.Action[] illegal = {() -> Array.getInt(longs, 0), () -> Array.setDouble(longs, 0, 1),
                () -> Array.set(longs, 0, null),
            () -> Array.setBoolean(longs, 0, true), () -> Array.set(new String[1], 0, 1),
            () -> Array.getInt(new Integer[] {1}, 0),
            () -> Array.getLength("text"), () -> Array.newInstance(void.class, 1), () -> Array.newInstance(int.class),
            () -> Array.newInstance(int[].class, new int[255])};
        for (Check.Action action : illegal) {
            throwsExactly(IllegalArgumentException.class, action);
        }
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> Array.get(longs, 2));
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> Array.setLong(longs, -1, 0));
        throwsExactly(NegativeArraySizeException.class, "-1", () -> Array.newInstance(int.class, 0, -1));
        throwsExactly(NullPointerException.class, () -> Array.getLength(null));
        throwsExactly(NullPointerException.class, () -> Array.newInstance(null, 1));
    }

    static void testProxies() {
        Class<?>[] interfaces = {LongUnaryOperator.class, Callable.class, Runnable.class};
        Object proxy = Proxy.newProxyInstance(MemberAccessTest.class.getClassLoader(), interfaces,
                (self, method, arguments) -> {
            if (method.isDefault()) {
                return java.lang.reflect.InvocationHandler.invokeDefault(self, method, arguments);
            }
            return switch (method.getName()) {
                case "applyAsLong" -> (Long) arguments[0] * 2;
                case "toString" -> "proxy";
                default -> throw new IOException();
            };
        });
        equal(7L, ((LongUnaryOperator) proxy).andThen(n -> n + 1).applyAsLong(3));
        equal("proxy", proxy.toString());
        throwsExactly(IOException.class, ((Callable<?>) proxy)::call);
        throwsExactly(UndeclaredThrowableException.class, ((Runnable) proxy)::run);
    }
}
