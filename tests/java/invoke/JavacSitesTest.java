// stress-interval: 1000
package invoke;

import static support.Check.equal;
import static support.Check.matches;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.LambdaConversionException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** The call sites that the VM links by itself behave as if the library had linked them. */
public class JavacSitesTest {
    static final String BOOTSTRAP =
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;";
    static final String CALL_SITE = ")Ljava/lang/invoke/CallSite;";
    static final Handle METAFACTORY =
            new Handle(Opcodes.H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
            BOOTSTRAP + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;" +
                    CALL_SITE,
            false);
    static final Handle CONCAT = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants", BOOTSTRAP + "Ljava/lang/String;[Ljava/lang/Object;" + CALL_SITE, false);
    static final List<String> calls = new ArrayList<>();

    record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {}
    record Empty() {}
    record Two(Object first, Object second) {}

    /** Notes each call, and has a null string if its name is empty. */
    static class Noisy {
        final String name;

        Noisy(String name) {
            this.name = name;
        }

        @Override public String toString() {
            calls.add(name);
            return name.isEmpty() ? null : name;
        }

        @Override public int hashCode() {
            calls.add(name);
            return name.length();
        }

        @Override public boolean equals(Object other) {
            return calls.add(name);
        }
    }

    interface Named {
        String name();

        default Supplier<String> greeting(int count) {
            return (Supplier<String> & Serializable) () -> name().repeat(count);
        }
    }

    record Person(String name) implements Named, Serializable {}

    interface Broken {
        int VALUE = Integer.parseInt("none");

        void run();

        default void other() {}
    }

    static class Disposable {
        static String use(int number) {
            Function<String, String> function = text -> text + number + '.';
            return function.apply("number ");
        }
    }

    public static void main(String[] args) {
        Check.run(JavacSitesTest.class, args);
    }

    static List<String> callsOf(Runnable action) {
        calls.clear();
        action.run();
        return List.copyOf(calls);
    }

    static List<String> names(Member[] members) {
        return Arrays.stream(members).map(Member::getName).sorted().toList();
    }

    static void testLambdaClassHasOnlyTheLibrarysMembers() {
        long wide = System.nanoTime();
        String text = String.valueOf(wide);
        Predicate<Long> lambda = value -> value == wide && !text.isEmpty();
        Class<?> type = lambda.getClass();
        matches("invoke\\.JavacSitesTest\\$\\$Lambda\\$\\d+/0x\\p{XDigit}+", type.getName());
        that(type.isHidden() && type.isSynthetic() && lambda.test(wide), "a working, hidden and synthetic class");
        equal(List.of("test"), names(type.getDeclaredMethods()));
        equal(List.of("arg$1", "arg$2"), names(type.getDeclaredFields()));
        equal(new Class<?>[] {long.class, String.class}, type.getDeclaredConstructors()[0].getParameterTypes());
        equal(new Class<?>[] {Predicate.class}, type.getInterfaces());
        same(JavacSitesTest.class, type.getNestHost());
        same(JavacSitesTest.class.getProtectionDomain(), type.getProtectionDomain());
    }

    static void testLambdaThatCapturesNothingHasOneInstance() {
        Supplier<Runnable> site = () -> () -> {};
        same(site.get(), site.get());
    }

    static void testArgumentsAndResultsAreConverted() {
        equal(3, ((Function<String, Integer>) String::length).apply("abc"));
        equal(3, ((Function<String, Object>) String::length).apply("abc"));
        equal(3L, ((ToLongFunction<String>) String::length).applyAsLong("abc"));
        equal(3.0, ((ToDoubleFunction<String>) String::length).applyAsDouble("abc"));
        equal(7, ((ToIntFunction<String>) Integer::valueOf).applyAsInt("7"));
        equal(5L, ((BiFunction<Long, Long, Long>) Long::sum).apply(2L, 3L));
        equal(true, ((Function<Character, Boolean>) Character::isDigit).apply('1'));
        equal(2.0, ((DoubleUnaryOperator) Math::sqrt).applyAsDouble(4));
        equal("4", ((IntFunction<String>) java.util.Objects::toString).apply(4));
        equal(List.of(4), ((IntFunction<List<Integer>>) List::of).apply(4));
        equal(9, ((IntSupplier) List.of(9).iterator()::next).getAsInt());
        equal(2, ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1, 2)));
        equal("ab", ((Function<char[], String>) String::new).apply(new char[] {'a', 'b'}));
        equal(List.of("x"), callsOf(() -> ((Consumer<String>) calls::add).accept("x")));
        ((Runnable) System::nanoTime).run();
    }

    @SuppressWarnings("unchecked")
    static void testWrongArgumentsThrowFromTheCaller() {
        Function<?, ?> absolute = (Function<Integer, Integer>) Math::abs;
        throwsExactly(ClassCastException.class, () -> ((Function<Object, ?>) absolute).apply("text"));
        Throwable thrown = throwsExactly(NullPointerException.class, () -> absolute.apply(null));
        equal(JavacSitesTest.class.getName(), thrown.getStackTrace()[0].getClassName());
    }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void testSerializableLambdasSurviveARoundTrip() throws Exception {
        long wide = Long.parseLong("5");
        char letter = "x".charAt(0);
        equal("5x", roundTrip((Supplier<String> & Serializable) () -> "" + wide + letter).get());
        equal("abab", roundTrip(new Person("ab").greeting(2)).get());
        Comparator<String> order =
                Comparator.comparing((Function<String, Integer> & Serializable) text -> text.length());
        equal(-1, roundTrip(order.thenComparing(Comparator.naturalOrder())).compare("a", "b"));
    }

    static void testFailedInitialiserOfTheInterfaceIsReported() {
        Throwable thrown = throwsExactly(InternalError.class, () -> ((Broken) () -> {}).run());
        same(ExceptionInInitializerError.class, thrown.getCause().getClass());
    }

    static void testConcatenationOfEveryShape() {
        Object none = null;
        Object nameless = new Noisy("");
        String wide = "\u4e16".strip();
        String empty = " ".strip();
        short small = Short.parseShort("-7");
        float real = Float.parseFloat("1.5");
        equal("null", "" + none);
        equal("nullnull", "" + nameless + none);
        equal("-7", "" + small);
        equal("1.5", "" + real);
        equal("a\u4e16", "a" + wide);
        equal("\u4e16a", wide + "a");
        equal("-7\u4e16", small + "\u4e16");
        equal("\u4e16-71.5", "\u4e16" + small + real);
        equal("\u00e9-7\0null\u00ff", "\u00e9" + small + "\0" + nameless + "\u00ff");
        equal("\ud83d\ude00-7%s", "\ud83d\ude00" + small + "%s");
        that(wide + empty != wide && "" + wide != wide, "the result is a new string");
    }

    static void testRecordMethods() {
        int[] array = {};
        Everything one = new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, array);
        equal(String.format("Everything[z=true, b=-1, c=c, s=2, i=3, j=%d, f=NaN, d=0.0, text=null, array=%s]",
                1L << 40, array),
                one.toString());
        Object[] boxes = {true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, array};
        equal(Arrays.hashCode(boxes) - Arrays.hashCode(new Object[boxes.length]), one.hashCode());
        that(one.equals(new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, array)),
                "equal");
        for (Object other : new Object[] {null, "text",
                new Everything(false, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, array),
                new Everything(true, (byte) -1, 'c', (short) 2, 4, 1L << 40, Float.NaN, 0.0, null, array),
                new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 41, Float.NaN, 0.0, null, array),
                new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, 1, 0.0, null, array),
                new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, null, array),
                new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "", array),
                new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, new int[0])}) {
            that(!one.equals(other), "differs from " + other);
        }
        equal(List.of("Empty[]", 0, true),
                List.of(new Empty().toString(), new Empty().hashCode(), new Empty().equals(new Empty())));
        equal("Two[first=null, second=Empty[]]", new Two(new Noisy(""), new Empty()).toString());
    }

    static void testComponentsAreVisitedInTheLibrarysOrder() {
        Two two = new Two(new Noisy("a"), new Noisy("b"));
        equal(List.of("a", "b"), callsOf(two::toString));
        equal(List.of("a", "b"), callsOf(two::hashCode));
        equal(List.of("b", "a"), callsOf(() -> two.equals(new Two(1, 2))));
    }

    /** Runs a site that takes no arguments, in a class of its own. */
    static Object runSite(String name, String descriptor, Handle bootstrap, Object... arguments) throws Throwable {
        return Loader.call(new ClassBuilder("public class Site").method("static run()Ljava/lang/Object;", code -> {
            code.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
            code.visitInsn(Opcodes.ARETURN);
            code.visitMaxs(0, 0);
        }).load(), "run");
    }

    static Object runFunctionSite(String result, Handle implementation, String dynamicType) throws Throwable {
        return runSite("apply", "()" + result, METAFACTORY, Type.getType("(Ljava/lang/Object;)Ljava/lang/Object;"),
                implementation, Type.getType(dynamicType));
    }

    static void testWrongSitesGetTheLibrarysErrors() throws Throwable {
        String function = "Ljava/util/function/Function;";
        String stringToString = "(Ljava/lang/String;)Ljava/lang/String;";
        Handle strip = new Handle(Opcodes.H_INVOKEVIRTUAL, "java/lang/String", "strip", "()Ljava/lang/String;", false);
        that(runFunctionSite(function, strip, stringToString) instanceof Function, "the sound site links");
        for (String[] wrong : new String[][] {{"Ljava/lang/Thread;", stringToString}, {function,
                "()Ljava/lang/String;"},
                {function, "(Ljava/lang/Object;)Ljava/lang/String;"}, {function, "(Ljava/lang/String;)V"}}) {
            Throwable thrown = throwsExactly(BootstrapMethodError.class,
                    () -> runFunctionSite(wrong[0], strip, wrong[1]));
            same(LambdaConversionException.class, thrown.getCause().getClass());
        }
        throwsExactly(NoClassDefFoundError.class,
                () -> runFunctionSite(function, strip, "(LMissing;)Ljava/lang/String;"));
        throwsExactly(NoSuchMethodError.class, () -> runFunctionSite(function,
                new Handle(Opcodes.H_INVOKEVIRTUAL, "java/lang/String", "missing", "()B", false), stringToString));
        throwsExactly(IllegalAccessError.class, () -> runFunctionSite(function,
                new Handle(Opcodes.H_INVOKEVIRTUAL, "java/lang/String", "value", "()[B", false),
                        "(Ljava/lang/String;)[B"));

        equal("a1b", runSite("concat", "()Ljava/lang/String;", CONCAT, "a\2b", 1));
        equal("", runSite("concat", "()Ljava/lang/String;", CONCAT, ""));
        equal(80_000, runSite("concat", "()Ljava/lang/String;", CONCAT, "\2\2", "a".repeat(40_000), "b".repeat(40_000))
                .toString().length());
        throwsExactly(BootstrapMethodError.class, () -> runSite("concat", "()Ljava/lang/String;", CONCAT, "a\1"));
        throwsExactly(BootstrapMethodError.class, () -> runSite("concat", "()Ljava/lang/String;", CONCAT, "a\2"));
    }

    static WeakReference<Class<?>> useDisposable() throws Throwable {
        Class<?> copy = Loader.copyOf(Disposable.class);
        equal("number 1.", Loader.call(copy, "use", 1));
        System.gc();
        equal("number 2.", Loader.call(copy, "use", 2));
        return new WeakReference<>(copy);
    }

    static void testSitesLastAsLongAsTheirClassAndNoLonger() throws Throwable {
        WeakReference<Class<?>> copy = useDisposable();
        Check.eventually("the class is unloaded", () -> {
            System.gc();
            return copy.get() == null;
        });
    }
}
