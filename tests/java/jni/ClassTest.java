// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni
// stress-interval: 200
package jni;

import static support.Check.*;

import java.util.Arrays;
import java.util.List;
import support.Check;
import support.Loader;

/** Classes and members as JNI sees them. The natives are in tests/jni/classes.c. */
public final class ClassTest {
    static {
        System.loadLibrary("jnitest");
    }

    private static boolean lazyIsInitialized;

    static final class Lazy {
        static {
            lazyIsInitialized = true;
        }
    }

    interface Shape {
        String KIND = "shape";

        default int sides() {
            return 0;
        }
    }

    static class Parent implements Shape {
        private int hidden;
    }

    static final class Heir extends Parent {
        static int hidden;
    }

    static final class Fields {
        static boolean staticBoolean;
        static byte staticByte = 1;
        static char staticChar = 2;
        static short staticShort = 3;
        static int staticInt = 4;
        static long staticLong = 5;
        static float staticFloat = 6;
        static double staticDouble = 7;
        static Object staticObject;
        boolean z = true;
        byte b = -1;
        char c = '\uffff';
        short s = -3;
        int i = -4;
        long j = -5L << 40;
        float f = -6.5f;
        double d = -7.5;
        Object l = new String("own");
    }

    static native boolean onLoadSawClassPath();
    static native int version();
    static native int emptyTableEntries();
    static native Class<?> find(String name);
    static native Class<?> define(String name, ClassLoader loader, byte[] file);
    static native void defineWhileThrowing(Throwable pending, ClassLoader loader, byte[] file);
    static native Class<?> superclass(Class<?> type);
    static native Class<?> classOf(Object object);
    static native boolean isAssignable(Class<?> type, Class<?> supertype);
    static native boolean isInstance(Object object, Class<?> type);
    static native Module moduleOf(Object type);
    static native Object method(Class<?> type, String name, String descriptor, boolean isStatic);
    static native Object field(Class<?> type, String name, String descriptor, boolean isStatic);
    static native void swapWithStatics(Fields fields);

    static void testTableIsWhole() {
        equal(0xa0000, version());
        equal(0, emptyTableEntries());
    }

    static void testFindClass() {
        that(onLoadSawClassPath(), "JNI_OnLoad has the loader of the class that loads the library");
        same(String[][].class, find("[[Ljava/lang/String;"));
        same(int[].class, find("[I"));
        same(Lazy.class, find("jni/ClassTest$Lazy"));
        that(lazyIsInitialized, "FindClass initialises");
        for (String name : List.of("no/Such", "java.lang.String", "int", "")) {
            throwsExactly(NoClassDefFoundError.class, name, () -> find(name));
        }
    }

    static void testDefineClass() throws Exception {
        byte[] file = Loader.bytesOf(Shape.class);
        Loader loader = new Loader();
        same(loader, define("jni/ClassTest$Shape", loader, file).getClassLoader());
        equal(Shape.class.getName(), define(null, new Loader(), file).getName());
        throwsExactly(LinkageError.class, () -> define(null, loader, file));
        throwsExactly(NoClassDefFoundError.class, () -> define("other/Name", loader, file));
        throwsExactly(ClassFormatError.class, () -> define(null, loader, Arrays.copyOf(file, 40)));
    }

    static void testDefineClassKeepsAPendingException() throws Exception {
        Error pending = new Error();
        same(pending, throwsExactly(Error.class, () -> defineWhileThrowing(pending, new Loader(), Loader.bytesOf(Shape.class))));
    }

    static void testTypeQueries() {
        same(Parent.class, superclass(Heir.class));
        same(Object.class, superclass(int[].class));
        for (Class<?> root : List.of(Object.class, Shape.class, int.class)) {
            same(null, superclass(root));
        }
        same(long[].class, classOf(new long[0]));
        that(isAssignable(Heir.class, Shape.class) && !isAssignable(Shape.class, Heir.class), "subtypes only");
        that(isAssignable(int.class, int.class) && !isAssignable(int.class, Object.class), "a primitive is itself");
        that(isInstance(null, Heir.class) && isInstance(new Heir(), Shape.class), "instances and null");
        that(!isInstance("", Shape.class), "nothing else");
        same(Object.class.getModule(), moduleOf(int[].class));
        same(ClassTest.class.getModule(), moduleOf(Heir.class));
        throwsExactly(NullPointerException.class, () -> moduleOf(null));
        throwsExactly(IllegalArgumentException.class, () -> moduleOf("no class"));
    }

    static void testMethodLookup() throws Exception {
        equal(Shape.class.getMethod("sides"), method(Heir.class, "sides", "()I", false));
        equal(Object.class.getMethod("hashCode"), method(int[].class, "hashCode", "()I", false));
        equal(Heir.class.getDeclaredConstructor(), method(Heir.class, "<init>", "()V", false));
        equal(Math.class.getMethod("abs", long.class), method(Math.class, "abs", "(J)J", true));
        throwsExactly(NoSuchMethodError.class, "static Ljni/ClassTest$Heir;.sides()I",
            () -> method(Heir.class, "sides", "()I", true));
        throwsExactly(NoSuchMethodError.class, () -> method(Math.class, "abs", "(J)J", false));
        throwsExactly(NoSuchMethodError.class, () -> method(Integer.class, "<init>", "()V", false));
        throwsExactly(NoSuchMethodError.class,
            () -> method(java.lang.invoke.MethodHandle.class, "invokeBasic", "(", false));
    }

    static void testFieldLookup() throws Exception {
        equal(Parent.class.getDeclaredField("hidden"), field(Heir.class, "hidden", "I", false));
        equal(Heir.class.getDeclaredField("hidden"), field(Heir.class, "hidden", "I", true));
        equal(Shape.class.getField("KIND"), field(Heir.class, "KIND", "Ljava/lang/String;", true));
        throwsExactly(NoSuchFieldError.class, "jni.ClassTest$Heir.hidden J",
            () -> field(Heir.class, "hidden", "J", false));
        throwsExactly(NoSuchFieldError.class, "hidden", () -> field(Parent.class, "hidden", "I", true));
        throwsExactly(NoSuchFieldError.class, () -> field(int[].class, "length", "I", false));
    }

    static void testFieldsOfEveryType() {
        Fields own = new Fields();
        swapWithStatics(own);
        System.gc();
        equal(Arrays.asList(false, (byte) 1, '\2', (short) 3, 4, 5L, 6f, 7d, null),
            Arrays.asList(own.z, own.b, own.c, own.s, own.i, own.j, own.f, own.d, own.l));
        equal(List.of(true, (byte) -1, '\uffff', (short) -3, -4, -5L << 40, -6.5f, -7.5, "own"),
            List.of(Fields.staticBoolean, Fields.staticByte, Fields.staticChar, Fields.staticShort, Fields.staticInt,
                Fields.staticLong, Fields.staticFloat, Fields.staticDouble, Fields.staticObject));
    }

    public static void main(String[] args) {
        Check.run(ClassTest.class, args);
    }
}
