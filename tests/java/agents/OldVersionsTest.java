// flags: -javaagent:@TEST_AGENT@
package agents;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** A version of a class that has been replaced lasts while anything uses it, and no longer. */
public final class OldVersionsTest {
    private static final int HOT = 300_000;
    private static final String GET = "public static get(Ljava/util/function/IntSupplier;)I";

    public static void main(String[] args) {
        Check.run(OldVersionsTest.class, args);
    }

    private static void redefine(Class<?> target, ClassBuilder version) {
        try {
            Agent.instrumentation.redefineClasses(new ClassDefinition(target, version.bytes()));
        } catch (ReflectiveOperationException | UnmodifiableClassException e) {
            Check.unexpected(e);
        }
    }

    /** Replaces the present version, and then fills whatever that has freed with others. */
    private static void bury(Class<?> target, IntFunction<ClassBuilder> versions) {
        for (int number = 100; number < 104; number++) {
            redefine(target, versions.apply(number));
            System.gc();
        }
    }

    private static long metaspaceBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .findAny().orElseThrow().getUsage().getUsed();
    }

    /** Each version changes one of two methods in turn, and so keeps a body of the one before. */
    private static ClassBuilder bulky(int number) {
        return new ClassBuilder("public class Bulky").field("static padding Ljava/lang/String;", "x".repeat(50_000))
                .method("public static even()I", "sipush " + (number & ~1) + "; ireturn")
                .method("public static odd()I", "sipush " + (number - 1 | 1) + "; ireturn");
    }

    static void testReplacedAndRefusedVersionsAreFreed() throws Throwable {
        Class<?> type = bulky(0).load();
        long before = metaspaceBytes();
        for (int number = 1; number <= 100; number++) {
            redefine(type, bulky(number));
            ClassBuilder refused = bulky(number).field("extra I");
            Check.throwsExactly(UnsupportedOperationException.class, () -> redefine(type, refused));
        }
        long growth = metaspaceBytes() - before;
        Check.that(growth < 2_000_000, "10 MB of class files leave little behind, and not " + growth);
        Check.equal(100, Loader.call(type, "even"));
        Check.equal(99, Loader.call(type, "odd"));
    }

    private static ClassBuilder adder(int number) {
        return new ClassBuilder("public class Adder").method(GET, "aload 0; "
                + "invokeinterface java/util/function/IntSupplier.getAsInt()I; ldc " + number * 100_000 + "; iadd; "
                + "ireturn");
    }

    static void testAFrameKeepsItsVersion() throws Throwable {
        for (int calls : new int[] {1, HOT}) {
            Loader loader = new Loader(adder(0), new ClassBuilder("public class Looper").method(
                    "public static last(Ljava/util/function/IntSupplier;I)I", "top: aload 0; "
                    + "invokestatic Adder.get(Ljava/util/function/IntSupplier;)I; istore 2; iinc 1 -1; iload 1; "
                    + "ifne top; iload 2; ireturn"));
            Class<?> type = loader.loadClass("Adder");
            redefine(type, adder(1));
            AtomicInteger count = new AtomicInteger();
            IntSupplier buryAtLast = () -> {
                if (count.incrementAndGet() == calls) {
                    bury(type, OldVersionsTest::adder);
                }
                return 7;
            };
            Check.equal(100_007, loader.call("Looper", "last", buryAtLast, calls));
            Check.equal(10_300_007, loader.call("Looper", "last", buryAtLast, 1));
        }
    }

    static void testAStackTraceKeepsItsVersion() throws Throwable {
        Class<?> type = adder(0).load();
        redefine(type, adder(1));
        Throwable thrown = Check.throwsExactly(NullPointerException.class,
                () -> Loader.call(type, "get", (Object) null));
        bury(type, OldVersionsTest::adder);
        StackTraceElement origin = thrown.getStackTrace()[0];
        Check.equal("Adder.get", origin.getClassName() + "." + origin.getMethodName());
    }

    private static ClassBuilder thrower(int number) {
        return new ClassBuilder("public class Thrower").with(writer -> {
            var code = writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "run", "()V", null,
                    new String[] {"Trouble", "java/io/IOException"});
            code.visitIntInsn(Opcodes.SIPUSH, number);
            code.visitInsn(Opcodes.RETURN);
            code.visitMaxs(1, 0);
        });
    }

    static void testReflectionOutlivesTheVersionThatItIsReading() throws Throwable {
        Loader loader = new Loader(thrower(0), new ClassBuilder("public class Trouble extends java/lang/Exception")) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.equals("Trouble")) {
                    bury(loadClass("Thrower"), OldVersionsTest::thrower);
                }
                return super.loadClass(name, resolve);
            }
        };
        Class<?> type = loader.loadClass("Thrower");
        redefine(type, thrower(1));
        Method run = type.getDeclaredMethod("run");
        Check.equal("public static void Thrower.run() throws Trouble,java.io.IOException", run.toString());
    }
}
