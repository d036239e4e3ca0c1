// flags: -javaagent:@TEST_AGENT@
package agents;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** Instrumentation.redefineClasses, on methods that are interpreted, running, compiled and inlined. */
public final class RedefineTest {
    private static final int HOT = 300_000;
    private static final String SUPPLIER = "java/util/function/IntSupplier";

    public static void main(String[] args) {
        Check.run(RedefineTest.class, args);
    }

    private static void redefine(Class<?> target, ClassBuilder version) throws Exception {
        Agent.instrumentation.redefineClasses(new ClassDefinition(target, version.bytes()));
    }

    private static IntSupplier instance(Class<?> supplier) throws ReflectiveOperationException {
        return (IntSupplier) supplier.getConstructor().newInstance();
    }

    private static ClassBuilder supplier(String name, String code) {
        return new ClassBuilder("public class " + name + " implements " + SUPPLIER).constructor()
                .method("public getAsInt()I", code);
    }

    private static ClassBuilder callee(int answer) {
        String code = "ldc " + answer + "; ireturn";
        return supplier("Callee", code).method("public static plain()I", code).method("public virtual()I", code)
                .method("public final direct()I", code);
    }

    private static long sum(IntSupplier supplier, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += supplier.getAsInt();
        }
        return sum;
    }

    static void testEveryKindOfCallReachesTheNewBody() throws Throwable {
        String heir = "new Heir; dup; invokespecial Heir.<init>()V; ";
        Loader loader = new Loader(callee(1), new ClassBuilder("public class Heir extends Callee").constructor(),
                supplier("Caller", "invokestatic Callee.plain()I; " + heir + "invokevirtual Callee.virtual()I; iadd; "
                        + heir + "invokevirtual Callee.direct()I; iadd; " + heir + "invokeinterface " + SUPPLIER
                        + ".getAsInt()I; iadd; ireturn"));
        Class<?> callee = loader.loadClass("Callee");
        IntSupplier caller = instance(loader.loadClass("Caller"));
        MethodHandle handle = MethodHandles.publicLookup().unreflect(callee.getMethod("plain"));
        Method reflected = callee.getMethod("virtual");
        int answer = 1;
        for (int calls : new int[] {1, 1, HOT, HOT, 1}) {
            Check.equal(4L * answer * calls, sum(caller, calls));
            Check.equal(answer, (int) handle.invokeExact());
            Check.equal(answer, reflected.invoke(instance(callee)));
            redefine(callee, callee(++answer));
        }
    }

    static void testACompiledLoopSeesItsInlinedCalleeChange() throws Throwable {
        String loop = "top: getstatic Spinner.turns I; iconst_1; iadd; putstatic Spinner.turns I; "
                + "invokestatic Callee.plain()I; iconst_1; if_icmpeq top; invokestatic Callee.plain()I; ireturn";
        Loader loader = new Loader(callee(1), supplier("Spinner", loop).field("public static volatile turns I"));
        Class<?> spinner = loader.loadClass("Spinner");
        FutureTask<Integer> result = new FutureTask<>(instance(spinner)::getAsInt);
        new Thread(result).start();
        Field turns = spinner.getField("turns");
        Check.eventually("the loop is hot", () -> Integer.toUnsignedLong(turns.getInt(null)) > 10 * HOT);
        redefine(loader.loadClass("Callee"), callee(2));
        Check.equal(2, result.get());
    }

    private static ClassBuilder waiter(String word) {
        return new ClassBuilder("public class Waiter")
                .method("public static word()Ljava/lang/String;", "ldc '" + word + "; areturn")
                .method("public static run(Ljava/lang/Runnable;)Ljava/lang/String;",
                        "aload 0; invokeinterface java/lang/Runnable.run()V; ldc '" + word + "; "
                        + "invokestatic Waiter.word()Ljava/lang/String; "
                        + "invokevirtual java/lang/String.concat(Ljava/lang/String;)Ljava/lang/String; areturn");
    }

    static void testARunningMethodKeepsItsOldCodeAndConstants() throws Throwable {
        Class<?> waiter = waiter("old").load();
        Runnable nothing = () -> { };
        Check.equal("oldold", Loader.call(waiter, "run", nothing));
        Check.equal("oldnew", Loader.call(waiter, "run", (Runnable) () -> {
            try {
                redefine(waiter, waiter("new"));
                System.gc();
            } catch (Exception e) {
                Check.unexpected(e);
            }
        }));
        Check.equal("newnew", Loader.call(waiter, "run", nothing));
    }

    static void testStateStaysAndTheInitialiserDoesNotRunAgain() throws Throwable {
        IntFunction<ClassBuilder> counter = step -> supplier("Counter",
                "getstatic Counter.n I; ldc " + step + "; iadd; dup; putstatic Counter.n I; ireturn")
                .field("static n I").method("static <clinit>()V", "ldc 100; putstatic Counter.n I; return");
        Class<?> type = counter.apply(1).load();
        IntSupplier made = instance(type);
        Check.equal(101, made.getAsInt());
        redefine(type, counter.apply(10));
        Check.equal(111, made.getAsInt());
    }

    static void testThreadsThatCallAndRedefineAtOnceNeverGoBack() throws Throwable {
        Class<?> type = callee(0).load();
        IntSupplier callee = instance(type);
        Class<?> other = supplier("Other", "iconst_0; ireturn").load();
        AtomicInteger installed = new AtomicInteger();
        int last = 20;
        CountDownLatch started = new CountDownLatch(1);
        FutureTask<Boolean> reader = new FutureTask<>(() -> {
            started.countDown();
            for (int floor = 0; floor < last; floor = installed.get()) {
                if (callee.getAsInt() < floor) {
                    return false;
                }
            }
            return true;
        });
        FutureTask<Void> rival = new FutureTask<>(() -> {
            for (int i = 0; i < last; i++) {
                redefine(other, supplier("Other", "ldc " + i + "; ireturn"));
            }
            return null;
        });
        new Thread(reader).start();
        new Thread(rival).start();
        started.await();
        for (int i = 1; i <= last; i++) {
            redefine(other, supplier("Other", "ldc " + (last - 1) + "; ireturn"));
            redefine(type, callee(i));
            installed.set(i);
        }
        rival.get();
        Check.that(reader.get(), "no call that starts after a redefinition runs the old body");
        Check.equal(last - 1, instance(other).getAsInt());
    }

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Note {
        String text();

        long[] numbers();
    }

    private static ClassBuilder annotated(String text, boolean isReordered) {
        ClassBuilder builder = new ClassBuilder("public class Annotated");
        if (isReordered) {
            builder.method("public static other()J", "ldc 77L; lreturn");
        }
        builder.method("public static noted()V", code -> {
            var note = code.visitAnnotation(Note.class.descriptorString(), true);
            note.visit("text", text);
            note.visit("numbers", new long[] {text.length(), 1L << 40});
            note.visitEnd();
            code.visitInsn(Opcodes.RETURN);
            code.visitMaxs(0, 0);
        });
        return isReordered ? builder : builder.method("public static other()J", "lconst_1; lreturn");
    }

    static void testReflectionOutlivesAChangeOfOrder() throws Throwable {
        Class<?> type = annotated("before", false).load();
        Method oldNoted = type.getMethod("noted");
        Method oldOther = type.getMethod("other");
        redefine(type, annotated("afterwards", true));
        Check.equal("before", oldNoted.getAnnotation(Note.class).text());
        Check.equal(77L, oldOther.invoke(null));
        Note note = type.getMethod("noted").getAnnotation(Note.class);
        Check.equal("afterwards", note.text());
        Check.equal(new long[] {10, 1L << 40}, note.numbers());
    }

    static void testTheShapeOfAClassCannotChange() throws Throwable {
        String code = "iconst_2; ireturn";
        Class<?> type = supplier("Fixed", "iconst_1; ireturn").load();
        record Refusal(String reason, ClassBuilder version) {}
        for (Refusal refusal : List.of(
                new Refusal("add a method", supplier("Fixed", code).method("more()I", code)),
                new Refusal("delete a method", new ClassBuilder("public class Fixed implements " + SUPPLIER)
                        .constructor()),
                new Refusal("change the schema", supplier("Fixed", code).field("n I")),
                new Refusal("superclass or interfaces", new ClassBuilder("public class Fixed").constructor()
                        .method("public getAsInt()I", code)),
                new Refusal("class modifiers", new ClassBuilder("public final class Fixed implements " + SUPPLIER)
                        .constructor().method("public getAsInt()I", code)),
                new Refusal("method modifiers", new ClassBuilder("public class Fixed implements " + SUPPLIER)
                        .constructor().method("public synchronized getAsInt()I", code)),
                new Refusal("NestMembers", supplier("Fixed", code).with(writer -> writer.visitNestMember("Mate"))))) {
            Check.contains(refusal.reason, Check.throwsExactly(UnsupportedOperationException.class,
                    () -> redefine(type, refusal.version)).getMessage());
        }
        Check.throwsExactly(NoClassDefFoundError.class, () -> redefine(type, supplier("Renamed", code)));
        Check.throwsExactly(UnsupportedClassVersionError.class,
                () -> redefine(type, new ClassBuilder(99, "public class Fixed")));
        Check.throwsExactly(ClassFormatError.class,
                () -> Agent.instrumentation.redefineClasses(new ClassDefinition(type, new byte[] {1, 2, 3})));
        Check.throwsExactly(UnmodifiableClassException.class, () -> redefine(int[].class, supplier("Fixed", code)));
        Check.equal(1, instance(type).getAsInt());
    }

    static void testNewCodeIsVerifiedAndOneFailureChangesNoClass() throws Throwable {
        for (int version : new int[] {Opcodes.V1_5, Opcodes.V17}) {
            Function<String, ClassBuilder> old = code -> new ClassBuilder(version, "public class Old")
                    .method("public static get()I", code);
            Class<?> type = old.apply("iconst_1; ireturn").load();
            Class<?> bystander = callee(1).load();
            Check.throwsExactly(VerifyError.class, () -> Agent.instrumentation.redefineClasses(
                    new ClassDefinition(bystander, callee(2).bytes()),
                    new ClassDefinition(type, old.apply("aconst_null; ireturn").bytes())));
            Check.equal(1, Loader.call(bystander, "plain"));
            redefine(type, old.apply("iconst_3; ireturn"));
            System.gc();
            Check.equal(3, Loader.call(type, "get"));
        }
    }

    private static WeakReference<Class<?>> redefinedAndDropped() throws Throwable {
        Class<?> type = annotated("first", false).load();
        redefine(type, annotated("second", true));
        redefine(type, annotated("third", false));
        Check.equal(1L, Loader.call(type, "other"));
        return new WeakReference<>(type);
    }

    static void testARedefinedClassIsUnloaded() throws Throwable {
        WeakReference<Class<?>> type = redefinedAndDropped();
        Check.eventually("the class is unloaded", () -> {
            System.gc();
            return type.refersTo(null);
        });
    }
}
