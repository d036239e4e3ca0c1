// flags: -javaagent:@TEST_AGENT@=some,words -Dnative.agent=@TEST_NATIVE_AGENT@
package agents;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;

/** Transformers, at loading and in retransformation, and the rest of Instrumentation. */
public final class TransformTest {
    private static final Instrumentation TOOL = Agent.instrumentation;

    public static void main(String[] args) {
        Check.run(TransformTest.class, args);
    }

    private record Edit(String target, UnaryOperator<byte[]> change) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                byte[] bytes) {
            return target.equals(name) ? change.apply(bytes) : null;
        }

        Edit add(boolean canRetransform) {
            TOOL.addTransformer(this, canRetransform);
            return this;
        }
    }

    /** Passes each int that the method returns through a static method. */
    private static Edit filter(String target, String method, String owner, String filter) {
        return new Edit(target, bytes -> {
            ClassReader reader = new ClassReader(bytes);
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new ClassVisitor(Opcodes.ASM8, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] list) {
                    MethodVisitor code = super.visitMethod(access, name, type, generic, list);
                    return !method.equals(name + type) ? code : new MethodVisitor(Opcodes.ASM8, code) {
                        @Override
                        public void visitInsn(int opcode) {
                            if (opcode == Opcodes.IRETURN) {
                                visitMethodInsn(Opcodes.INVOKESTATIC, owner, filter, "(I)I", false);
                            }
                            super.visitInsn(opcode);
                        }
                    };
                }
            }, 0);
            return writer.toByteArray();
        });
    }

    private static ClassBuilder five(String name) {
        return new ClassBuilder("public class " + name).method("public static get()I", "iconst_5; ireturn");
    }

    static void testPremainGetsItsArguments() {
        Check.equal("premain some,words", Agent.arguments);
        Check.that(TOOL.isRedefineClassesSupported() && TOOL.isRetransformClassesSupported(), "classes can change");
    }

    static void testRetransformationStartsFromWhatTheOtherTransformersGave() throws Throwable {
        Edit once = filter("Five", "get()I", "java/lang/Math", "negateExact").add(false);
        Edit again = filter("Five", "get()I", "java/lang/Math", "incrementExact").add(true);
        Class<?> type = five("Five").load();
        Check.equal(-4, Loader.call(type, "get"));
        TOOL.removeTransformer(once);
        TOOL.retransformClasses(type);
        Check.equal(-4, Loader.call(type, "get"));
        TOOL.removeTransformer(again);
        TOOL.retransformClasses(type);
        Check.equal(-5, Loader.call(type, "get"));
    }

    static void testBadBytesFromATransformerFailTheLoad() {
        Edit cut = new Edit("Cut", bytes -> Arrays.copyOf(bytes, 20)).add(false);
        Check.throwsExactly(ClassFormatError.class, () -> five("Cut").load());
        TOOL.removeTransformer(cut);
    }

    static void testAClassOfTheJdkCanCallAnAddedJar() throws Throwable {
        ClassBuilder helper = new ClassBuilder("public class Helper").method("public static f(I)I", "ldc 42; ireturn");
        TOOL.appendToBootstrapClassLoaderSearch(
                new JarFile(Scratch.jar("boot.jar", "", Map.of("Helper.class", helper.bytes()))));
        Edit edit = filter("java/time/Year", "getValue()I", "Helper", "f").add(false);
        Check.equal(42, java.time.Year.of(1999).getValue());
        TOOL.removeTransformer(edit);
    }

    /** On HotSpot, compiled code goes on using the intrinsic. */
    static void testAMethodWithAnIntrinsicIsRetransformed() throws Throwable {
        int calls = System.getProperty("java.vm.name").contains("Tenure") ? 200_000 : 1;
        Edit edit = filter("java/lang/Long", "bitCount(J)I", "java/lang/Math", "negateExact").add(true);
        for (int sign : new int[] {1, -1, 1}) {
            int sum = 0;
            for (int i = 0; i < calls; i++) {
                sum += Long.bitCount(7L << i % 8);
            }
            Check.equal(3 * sign * calls, sum);
            if (sign < 0) {
                TOOL.removeTransformer(edit);
            }
            TOOL.retransformClasses(Long.class);
        }
    }

    static void testAMethodThatIsAnsweredInLineIsRetransformed() throws Throwable {
        int calls = 200_000;
        ClassBuilder tally = new ClassBuilder("public class Tally").field("public static n I").method(
                "public static f(I)I", "getstatic Tally.n I; iconst_1; iadd; putstatic Tally.n I; iload 0; ireturn");
        TOOL.appendToBootstrapClassLoaderSearch(
                new JarFile(Scratch.jar("tally.jar", "", Map.of("Tally.class", tally.bytes()))));
        Class<?> counter = Class.forName("Tally", true, null);
        Edit edit = filter("java/lang/String", "equals(Ljava/lang/Object;)Z", "Tally", "f").add(true);
        TOOL.retransformClasses(String.class);
        int matches = 0;
        for (int i = 0; i < calls; i++) {
            matches += "word".equals(i % 2 == 0 ? "word" : "another") ? 1 : 0;
        }
        TOOL.removeTransformer(edit);
        TOOL.retransformClasses(String.class);
        Check.equal(calls / 2, matches);
        Check.that(counter.getField("n").getInt(null) >= calls, "every call runs the agent's code");
    }

    static void testTheCoreClassesAreRetransformed() throws Throwable {
        Class<?>[] classes = Arrays.stream(TOOL.getAllLoadedClasses()).filter(TOOL::isModifiableClass)
                .filter(type -> type.getName().matches("java\\.lang\\.[A-Z].*|agents.*")).toArray(Class<?>[]::new);
        List<Class<?>> seen = new ArrayList<>();
        ClassFileTransformer renumber = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                    byte[] bytes) {
                if (redefined == null) {
                    return null;
                }
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(bytes).accept(writer, 0);
                seen.add(redefined);
                return writer.toByteArray();
            }
        };
        TOOL.addTransformer(renumber, true);
        TOOL.retransformClasses(classes);
        TOOL.removeTransformer(renumber);
        Check.equal(List.of(classes), seen);
        Check.that(seen.containsAll(List.of(Object.class, String.class, Thread.class)), "the oldest classes changed");
        Check.that(Thread.class.getMethod("stop").isAnnotationPresent(Deprecated.class), "annotations are still read");
    }

    static void testAWrappedNativeMethodIsFoundWithoutItsPrefix() throws Throwable {
        ClassBuilder wrapped = new ClassBuilder("public class agents/Wrapped")
                .method("static native wrapped_answer()I")
                .method("public static load(Ljava/lang/String;)V",
                        "aload 0; invokestatic java/lang/System.load(Ljava/lang/String;)V; return")
                .method("public static answer()I", "invokestatic agents/Wrapped.wrapped_answer()I; ineg; ireturn");
        Edit edit = new Edit("", bytes -> bytes).add(true);
        TOOL.setNativeMethodPrefix(edit, "wrapped_");
        Class<?> type = wrapped.load();
        Loader.call(type, "load", System.getProperty("native.agent"));
        Check.equal(-42, Loader.call(type, "answer"));
        TOOL.removeTransformer(edit);
    }

    static void testClassesAreListed() throws Throwable {
        Class<?> type = five("Listed").load();
        Loader.call(type, "get");
        Check.that(List.of(TOOL.getAllLoadedClasses()).containsAll(List.of(type, int[].class)), "all are listed");
        Check.that(List.of(TOOL.getInitiatedClasses(type.getClassLoader())).containsAll(List.of(type, Object.class)),
                "a loader's own and borrowed classes are listed");
        Check.that(!List.of(TOOL.getInitiatedClasses(null)).contains(type), "but not as the boot loader's");
        Runnable lambda = () -> { };
        Check.equal(List.of(true, false, false, false), List.of(type, int.class, int[].class, lambda.getClass())
                .stream().map(TOOL::isModifiableClass).toList());
    }

    static void testObjectsHaveSizes() {
        Check.equal(16L + 800, TOOL.getObjectSize(new long[100]));
    }

    static void testAJarIsAddedToTheClassPath() throws Throwable {
        TOOL.appendToSystemClassLoaderSearch(
                new JarFile(Scratch.jar("late.jar", "", Map.of("Late.class", five("Late").bytes()))));
        Check.equal(5, Loader.call(Class.forName("Late"), "get"));
    }
}
