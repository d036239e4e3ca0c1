// stress-interval: 2000
package invoke;

import static java.lang.invoke.MethodType.methodType;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Method;
import java.util.List;
import support.Check;

/** Method handles: each kind of dispatch, exact and generic invocation, and combinators. */
public class MethodHandleTest {
    static final Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    interface Named {
        String name();
        default String title() { return "default"; }
        private String secret() { return "private"; }
        static String kind() { return "static"; }
    }

    abstract static class Base implements Named {
        @Override public String toString() { return "base"; }
    }

    static class Derived extends Base {
        static final Lookup OWN = MethodHandles.lookup();
        @Override public String name() { return "derived"; }
        @Override public String toString() { return "overridden"; }
    }

    public static void main(String[] args) {
        Check.run(MethodHandleTest.class, args);
    }

    static String mix(byte b, long j, Object o, double d, char c, float f, boolean z) {
        System.gc();
        return List.of(b, j, o, d, c, f, z).toString();
    }

    static MethodHandle math(String name) throws ReflectiveOperationException {
        return LOOKUP.findStatic(Math.class, name, methodType(int.class, int.class, int.class));
    }

    static void testEveryKindOfDispatch() throws Throwable {
        Derived receiver = new Derived();
        equal("derived", LOOKUP.findVirtual(Named.class, "name", TEXT).invoke(receiver));
        equal("derived", LOOKUP.findVirtual(Base.class, "name", TEXT).invoke(receiver));
        equal("default", LOOKUP.findVirtual(Derived.class, "title", TEXT).invoke(receiver));
        equal("private", LOOKUP.findVirtual(Named.class, "secret", TEXT).invoke(receiver));
        equal("static", LOOKUP.findStatic(Named.class, "kind", TEXT).invoke());
        equal("overridden", LOOKUP.findVirtual(Base.class, "toString", TEXT).invoke(receiver));
        equal("overridden", LOOKUP.findVirtual(Named.class, "toString", TEXT).invoke(receiver));
        equal("base", Derived.OWN.findSpecial(Base.class, "toString", TEXT, Derived.class).invoke(receiver));
        equal(new int[] {1}, MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class))
                .invoke(new int[] {1}));
        same(Derived.class, LOOKUP.findVirtual(Object.class, "getClass", methodType(Class.class)).invoke(receiver));
    }

    static void testMixedArgumentsPassThroughACollection() throws Throwable {
        MethodHandle mix = LOOKUP.findStatic(MethodHandleTest.class, "mix",
                methodType(String.class, byte.class, long.class, Object.class, double.class, char.class, float.class,
                boolean.class));
        String expected = "[-1, 1099511627776, o, 2.5, c, 3.5, true]";
        equal(expected, (String) mix.invokeExact((byte) -1, 1L << 40, (Object) new StringBuilder("o"), 2.5, 'c', 3.5f,
                true));
        equal(expected, mix.invokeWithArguments((byte) -1, 1L << 40, new StringBuilder("o"), 2.5f, 'c', 3.5f, true));
        equal(expected, MethodHandles.insertArguments(mix, 1, 1L << 40, "o", 2.5).invoke((byte) -1, 'c', 3.5f, true));
    }

    static void testExactAndGenericInvocation() throws Throwable {
        MethodHandle max = math("max");
        equal(97L, (long) max.invoke('a', Integer.valueOf(3)));
        throwsExactly(WrongMethodTypeException.class, () -> equal(2L, (long) max.invokeExact(1, 2)));
        throwsExactly(WrongMethodTypeException.class, () -> max.invoke(1));
        throwsExactly(ClassCastException.class, () -> max.invoke((Object) "1", 2));
    }

    static void testNulls() {
        throwsExactly(NullPointerException.class, () -> ((MethodHandle) null).invokeExact());
        throwsExactly(NullPointerException.class,
                () -> LOOKUP.findVirtual(Named.class, "name", TEXT).invoke((Named) null));
        throwsExactly(NullPointerException.class,
                () -> LOOKUP.findVirtual(Base.class, "toString", TEXT).invoke((Base) null));
        throwsExactly(NullPointerException.class,
                () -> LOOKUP.findVirtual(String.class, "trim", TEXT).invoke((String) null));
    }

    static void testFailedLookups() {
        throwsExactly(NoSuchMethodException.class, () -> LOOKUP.findVirtual(Base.class, "gone", TEXT));
        throwsExactly(NoSuchFieldException.class, () -> LOOKUP.findGetter(Base.class, "gone", int.class));
        throwsExactly(IllegalAccessException.class, () -> LOOKUP.findStatic(Base.class, "toString", TEXT));
        throwsExactly(IllegalAccessException.class, () -> LOOKUP.findGetter(String.class, "hash", int.class));
        throwsExactly(IllegalAccessException.class,
                () -> LOOKUP.findStaticSetter(MethodHandleTest.class, "TEXT", MethodType.class));
        throwsExactly(InstantiationException.class,
                () -> LOOKUP.findConstructor(Base.class, methodType(void.class)).invoke());
    }

    static void testCombinators() throws Throwable {
        MethodHandle guarded = MethodHandles.catchException(math("floorDiv"), ArithmeticException.class,
                MethodHandles.dropArguments(math("subtractExact"), 0, ArithmeticException.class));
        equal(3, guarded.invoke(7, 2));
        equal(7, guarded.invoke(7, 0));
        equal(-5, MethodHandles.permuteArguments(math("subtractExact"), guarded.type(), 1, 0).invoke(7, 2));
        equal(9, math("addExact").asSpreader(int[].class, 2).invoke(new int[] {7, 2}));
        equal(45, MethodHandles.countedLoop(MethodHandles.constant(int.class, 10), null, math("addExact")).invoke());
        equal(7, MethodHandles.exactInvoker(guarded.type()).invoke(math("max"), 7, 2));
    }

    static void testHotHandleIsCustomisedAndStaysRight() throws Throwable {
        MethodHandle addThree = MethodHandles.insertArguments(math("addExact"), 0, 3);
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum = (int) addThree.invokeExact(sum);
        }
        equal(60_000, sum);
    }

    static void testToAndFromReflection() throws Throwable {
        Method name = Named.class.getMethod("name");
        MethodHandleInfo info = LOOKUP.revealDirect(LOOKUP.unreflect(name));
        equal("invokeInterface invoke.MethodHandleTest$Named.name:()String", info.toString());
        equal(name, info.reflectAs(Method.class, LOOKUP));
        same(TEXT, LOOKUP.unreflectGetter(MethodHandleTest.class.getDeclaredField("TEXT")).invoke());
        same(Derived.class, LOOKUP.unreflectConstructor(Derived.class.getDeclaredConstructor()).invoke().getClass());
        Throwable wrapper = throwsExactly(java.lang.reflect.InvocationTargetException.class,
                () -> MethodHandle.class.getMethod("invoke", Object[].class)
                .invoke(math("max"), (Object) new Object[0]));
        same(UnsupportedOperationException.class, wrapper.getCause().getClass());
    }

    static void testCallerSensitiveMethodSeesTheLookupClass() throws Throwable {
        same(Base.class, LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class))
                .invoke(Base.class.getName()));
    }
}
