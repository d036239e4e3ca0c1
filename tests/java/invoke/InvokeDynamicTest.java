// stress-interval: 2000
package invoke;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodType.methodType;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.throwsExactly;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VolatileCallSite;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** JVMS 5.4.3.5 and 5.4.3.6: call sites, dynamic constants, and method handle and method type constants. */
public class InvokeDynamicTest {
    public interface Linker {
        Object link(String name, Object type, Object[] arguments) throws Throwable;
    }

    static final Handle BOOTSTRAP = new Handle(Opcodes.H_INVOKESTATIC, "invoke/InvokeDynamicTest", "bootstrap",
            methodType(Object.class, Lookup.class, String.class, Object.class, Object[].class).descriptorString(),
            false);
    static final String SITE = "invokedynamic site()Ljava/lang/Object; $0";
    static final AtomicInteger LINKS = new AtomicInteger();
    static Linker linker;

    public static void main(String[] args) {
        Check.run(InvokeDynamicTest.class, args);
    }

    public static Object bootstrap(Lookup caller, String name, Object type, Object... arguments) throws Throwable {
        equal("Probe", caller.lookupClass().getName());
        LINKS.incrementAndGet();
        return linker.link(name, type, arguments);
    }

    /** A class whose method run returns what the code leaves. SITE in the code is a call site for {@code newLinker}. */
    static Class<?> probe(Linker newLinker, String code, Object... operands) throws Exception {
        linker = newLinker;
        LINKS.set(0);
        return new ClassBuilder("class Probe")
                .method("static run()Ljava/lang/Object;", code.replace("; $", " $") + "\nareturn", operands).load();
    }

    static Object run(Class<?> probe) throws Throwable {
        return Loader.call(probe, "run");
    }

    static CallSite returning(Object value) {
        return new ConstantCallSite(constant(Object.class, value));
    }

    static ConstantDynamic dynamic(String descriptor, Object... arguments) {
        return new ConstantDynamic("constant", descriptor, BOOTSTRAP, arguments);
    }

    static void testEachInstructionIsLinkedOnce() throws Throwable {
        Class<?> probe = probe((name, type, arguments) -> returning(LINKS.get()), SITE + "\npop\n" + SITE, BOOTSTRAP);
        equal(2, run(probe));
        equal(2, run(probe));
        equal(2, LINKS.get());
    }

    static void testStaticArgumentsOfEveryKind() throws Throwable {
        Handle length = new Handle(Opcodes.H_INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        Class<?> probe = probe((name, type, arguments) -> returning(name + type + List.of(arguments)),
                SITE + " $1 $2 $3 $4 $5 $6 $7 $8",
                BOOTSTRAP, 1, 2L, 3f, 4.0, "five", Type.getType(int[].class), Type.getMethodType("(J)V"), length);
        equal("site()Object[1, 2, 3.0, 4.0, five, class [I, (long)void, MethodHandle(String)int]", run(probe));
    }

    static void testArgumentsSurviveACollectionDuringLinking() throws Throwable {
        Class<?> probe = probe((name, type, arguments) -> {
            System.gc();
            return new ConstantCallSite(MethodHandles.identity(Object[].class).asCollector(Object[].class, 3)
                    .asType((MethodType) type));
        }, "iconst_2; newarray int; ldc 7L; dconst_1; invokedynamic site([IJD)Ljava/lang/Object; $0", BOOTSTRAP);
        equal(new Object[] {new int[2], 7L, 1.0}, run(probe));
    }

    static void testTargetsCanChange() throws Throwable {
        for (CallSite site : List.of(new MutableCallSite(methodType(Object.class)),
                new VolatileCallSite(methodType(Object.class)))) {
            Class<?> probe = probe((name, type, arguments) -> site, SITE, BOOTSTRAP);
            for (int value = 0; value < 3; value++) {
                site.setTarget(constant(Object.class, value));
                for (int i = 0; i < 200; i++) {
                    equal(value, run(probe));
                }
            }
        }
    }

    static void testFailedLinkIsRemembered() throws Throwable {
        Linker[] failing = {(name, type, arguments) -> { throw new IllegalStateException(); },
                (name, type, arguments) -> null,
            (name, type, arguments) -> "no call site",
            (name, type, arguments) -> new ConstantCallSite(constant(int.class, 1))};
        for (Linker failure : failing) {
            Class<?> probe = probe(failure, SITE, BOOTSTRAP);
            String message = throwsExactly(BootstrapMethodError.class, () -> run(probe)).getMessage();
            throwsExactly(BootstrapMethodError.class, message, () -> run(probe));
            equal(1, LINKS.get());
        }
    }

    static void testErrorsAreNotWrapped() {
        throwsExactly(AssertionError.class,
                () -> run(probe((name, type, arguments) -> { throw new AssertionError(); }, SITE, BOOTSTRAP)));
        throwsExactly(NoClassDefFoundError.class, "Gone",
                () -> run(probe(null, "invokedynamic site()LGone; $0", BOOTSTRAP)));
    }

    static void testRacingThreadsAgreeOnOneResult() throws Throwable {
        for (boolean isCallSite : new boolean[] {true, false}) {
            CyclicBarrier allLinking = new CyclicBarrier(3);
            Class<?> probe = probe((name, type, arguments) -> {
                allLinking.await();
                return isCallSite ? returning(new Object()) : new Object();
            }, isCallSite ? SITE : "ldc $1", BOOTSTRAP, dynamic("Ljava/lang/Object;"));
            Set<Object> results = ConcurrentHashMap.newKeySet();
            Threads.inParallel(3, thread -> results.add(run(probe)));
            equal(1, results.size());
        }
    }

    static void testDynamicConstantsOfEveryType() throws Throwable {
        Object[] values = {true, (byte) -2, '\uffff', (short) -4, 5, 6L << 40, 7f, 8.0};
        for (Object value : values) {
            String primitive = methodType(value.getClass()).unwrap().returnType().descriptorString();
            String box = Type.getInternalName(value.getClass());
            Class<?> probe = probe((name, type, arguments) -> value,
                    "ldc $0; invokestatic " + box + ".valueOf(" + primitive + ")L" + box + ";", dynamic(primitive));
            equal(value, run(probe));
            equal(value, run(probe));
            equal(1, LINKS.get());
        }
    }

    static void testNullIsAResolvedConstant() throws Throwable {
        Class<?> probe = probe((name, type, arguments) -> null, "ldc $0; pop; ldc $0", dynamic("Ljava/lang/String;"));
        same(null, run(probe));
        equal(1, LINKS.get());
    }

    static void testConstantsAsArgumentsOfConstants() throws Throwable {
        Class<?> probe = probe((name, type, arguments) -> type == long.class ? (Object) 9L : type + " "
                + List.of(arguments),
                "ldc $0", dynamic("Ljava/lang/String;", dynamic("J"), dynamic("J")));
        equal("class java.lang.String [9, 9]", run(probe));
        equal(2, LINKS.get());
    }

    static void testFailedConstantIsRemembered() throws Throwable {
        Class<?> probe = probe((name, type, arguments) -> "no int", "ldc $0; pop; aconst_null", dynamic("I"));
        same(ClassCastException.class,
                throwsExactly(BootstrapMethodError.class, () -> run(probe)).getCause().getClass());
        throwsExactly(BootstrapMethodError.class, () -> run(probe));
        equal(1, LINKS.get());
    }

    static MethodHandle load(int kind, String owner, String name, String descriptor) throws Throwable {
        Class<?> probe = probe(null, "ldc $0",
                new Handle(kind, owner, name, descriptor, kind == Opcodes.H_INVOKEINTERFACE));
        same(run(probe), run(probe));
        return (MethodHandle) run(probe);
    }

    public static class Cell {
        public static long shared;
        public int own;
    }

    static void testMethodHandleConstants() throws Throwable {
        String cell = Type.getInternalName(Cell.class);
        Object made = load(Opcodes.H_NEWINVOKESPECIAL, cell, "<init>", "()V").invoke();
        load(Opcodes.H_PUTFIELD, cell, "own", "I").invoke(made, 3);
        load(Opcodes.H_PUTSTATIC, cell, "shared", "J").invoke(4L);
        equal(3, load(Opcodes.H_GETFIELD, cell, "own", "I").invoke(made));
        equal(4L, load(Opcodes.H_GETSTATIC, cell, "shared", "J").invoke());
        equal(2, load(Opcodes.H_INVOKEINTERFACE, "java/util/List", "size", "()I").invoke(List.of(1, 2)));
        equal(List.of(1, 2), load(Opcodes.H_INVOKESTATIC, "java/util/Arrays", "asList",
                "([Ljava/lang/Object;)Ljava/util/List;").invoke(1, 2));
        throwsExactly(NoSuchMethodError.class, () -> load(Opcodes.H_INVOKESTATIC, cell, "gone", "()V"));
        throwsExactly(NoSuchFieldError.class, () -> load(Opcodes.H_GETFIELD, cell, "gone", "I"));
        throwsExactly(IllegalAccessError.class, () -> load(Opcodes.H_GETFIELD, "java/lang/String", "hash", "I"));
    }

    static void testMethodTypeConstants() throws Throwable {
        same(methodType(int[].class, String.class),
                run(probe(null, "ldc $0", Type.getMethodType("(Ljava/lang/String;)[I"))));
        throwsExactly(IllegalAccessError.class,
                () -> run(probe(null, "ldc $0", Type.getMethodType("()Ljava/lang/StringLatin1;"))));
    }
}
