package linking;

import static linking.Shapes.create;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;
import support.Threads;

/** JVMS 5.3: defining and initiating loaders, loaders that misbehave, and loading constraints. */
public class ClassLoaderTest {
    public static void main(String[] args) {
        Check.run(ClassLoaderTest.class, args);
    }

    static void testBuiltInLoaders() throws Exception {
        same(null, String.class.getClassLoader());
        same(null, int[].class.getClassLoader());
        same(ClassLoader.getPlatformClassLoader(), Class.forName("java.sql.Date").getClassLoader());
        same(ClassLoader.getSystemClassLoader(), ClassLoaderTest[][].class.getClassLoader());
        same(ClassLoader.getSystemClassLoader(), Thread.currentThread().getContextClassLoader());
        that(Loader.bytesOf(Object.class).length > 1000, "the JDK's class files are resources");
        that(ClassLoaderTest.class.getProtectionDomain().getCodeSource().getLocation() != null,
                "the code source is known");
    }

    static void testForName() throws Exception {
        same(String[][].class, Class.forName("[[Ljava.lang.String;"));
        same(int[].class, Class.forName("[I", false, null));
        for (String name : List.of("int", "", "java/lang/String", "[V", "[", "[Lgone;", "Ljava.lang.String;",
                "java.lang.String\0",
                "[".repeat(256) + "I", "x".repeat(70_000))) {
            throwsExactly(ClassNotFoundException.class, () -> Class.forName(name));
        }
        throwsExactly(ClassNotFoundException.class, "linking/ClassLoaderTest",
                () -> Class.forName("linking.ClassLoaderTest", false, null));
    }

    static void testSameNameInTwoLoadersIsTwoClasses() throws Exception {
        Class<?> first = type("public class p/A").load();
        Class<?> second = type("public class p/A").load();
        that(!first.isInstance(second.getConstructor().newInstance()), "the classes are unrelated");
        that(first.arrayType() != second.arrayType(), "so are their array classes");
        equal("p", first.getPackage().getName());
    }

    static void testBadDefinitions() {
        Loader loader = new Loader();
        byte[] classFile = type("class p/A").bytes();
        Throwable wrongName = throwsExactly(NoClassDefFoundError.class, () -> loader.define("p.B", classFile));
        Check.matches("p/[AB] \\(wrong name: p/[AB]\\)", wrongName.getMessage());
        loader.define("p.A", classFile);
        contains("attempted duplicate class definition for p.A.",
                throwsExactly(LinkageError.class, () -> loader.define(null, classFile)).getMessage());
        contains("package name: java.lang", throwsExactly(SecurityException.class,
                () -> loader.define(null, type("class java/lang/Mine").bytes())).getMessage());
    }

    static void testInitiatingLoaderIsAskedOnce() throws Throwable {
        List<String> requests = new ArrayList<>();
        var loader = new Loader(running(type("class A"), create("java/util/BitSet")),
                running(type("class B"), create("java/util/BitSet"))) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                requests.add(name);
                return super.loadClass(name, resolve);
            }

            Class<?> recorded(String name) {
                return findLoadedClass(name);
            }
        };
        same(null, loader.recorded("java.util.BitSet"));
        loader.call("A", "run");
        loader.call("B", "run");
        equal(1, java.util.Collections.frequency(requests, "java.util.BitSet"));
        same(java.util.BitSet.class, loader.recorded("java.util.BitSet"));
    }

    static void useLoaderThatAnswers(java.util.function.Supplier<Class<?>> answer) throws Throwable {
        new Loader(running(type("class Main"), create("Wanted"))) {
            @Override
            protected Class<?> findClass(String name) {
                return answer.get();
            }
        }.call("Main", "run");
    }

    static void testMisbehavingLoaders() {
        throwsExactly(NoClassDefFoundError.class, "Wanted", () -> useLoaderThatAnswers(() -> null));
        throwsExactly(NoClassDefFoundError.class, "Wanted", () -> useLoaderThatAnswers(() -> String.class));
        throwsExactly(NoClassDefFoundError.class, "Wanted", () -> useLoaderThatAnswers(() -> int.class));
        throwsExactly(IllegalStateException.class, "no",
                () -> useLoaderThatAnswers(() -> { throw new IllegalStateException("no"); }));
    }

    /** Runs code in a loader that has its own Shared, below a loader with another Shared and a class Library. */
    static void useLibrary(String header, String code) throws Throwable {
        ClassBuilder library = type("public class Library").field("public static f LShared;")
                .method("public static make()LShared;", create("Shared") + "areturn")
                .method("public take(LShared;)V", "return");
        Loader upper = new Loader(type("public class Shared"), library);
        upper.loadClass("Shared");
        new Loader(upper, type("public class Shared"),
                running(type(header).method("public take(LShared;)V", "return"), code)).call("Main", "run");
    }

    static void testLoadingConstraints() {
        Check.Action[] violations = {
            () -> useLibrary("class Main", create("Shared") + "invokestatic Library.make()LShared;"),
            () -> useLibrary("class Main", create("Shared") + "getstatic Library.f LShared;"),
            () -> useLibrary("class Main", "invokestatic Library.make()LShared;\n" + create("Shared")),
            () -> useLibrary("class Main extends Library", create("Shared"))};
        for (Check.Action violation : violations) {
            contains("loader constraint violation", throwsExactly(LinkageError.class, violation).getMessage());
        }
    }

    static void testConstraintLoadsNothing() throws Throwable {
        Loader upper = new Loader(type("public class Library")
                .method("public static none()LGone;", "aconst_null; areturn"));
        same(null, new Loader(upper, running(type("class Main"), "invokestatic Library.none()LGone;"))
                .call("Main", "run"));
    }

    static final class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    static void testOneOfManyRacingDefinitionsWins() throws Exception {
        Parallel loader = new Parallel();
        AtomicInteger winners = new AtomicInteger();
        CyclicBarrier start = new CyclicBarrier(4);
        Threads.inParallel(4, thread -> {
            for (int i = 0; i < 50; i++) {
                byte[] classFile = type("class C" + i).bytes();
                start.await();
                try {
                    same(loader.define(classFile), Class.forName("C" + i, true, loader));
                    winners.incrementAndGet();
                } catch (LinkageError lost) {
                    contains("duplicate class definition", lost.getMessage());
                }
            }
        });
        equal(50, winners.get());
    }

    static void testLoadingFromAJar() throws Throwable {
        Scratch.jar("library.jar", "Implementation-Version: 3.1",
                Map.of("p/A.class", running(type("class p/A"), "ldc 'packed").bytes()));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Scratch.path("library.jar").toUri().toURL()},
                null)) {
            equal("packed", Loader.call(loader.loadClass("p.A"), "run"));
            equal("3.1", loader.loadClass("p.A").getPackage().getImplementationVersion());
        }
    }
}
