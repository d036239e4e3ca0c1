package linking;

import static linking.Shapes.M;
import static linking.Shapes.create;
import static linking.Shapes.run;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.throwsExactly;

import java.util.List;
import java.util.concurrent.CyclicBarrier;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** JVMS 5.3.5 and 5.4.3: the linkage errors of classes that no longer fit together, with HotSpot's messages. */
public class ResolutionTest {
    static final String TEXT = "Ljava/lang/String;";

    public static void main(String[] args) {
        Check.run(ResolutionTest.class, args);
    }

    static void testMissingClass() {
        for (String code : List.of(create("p/Gone"), "iconst_1; anewarray p/Gone", "ldc 'x; checkcast p/Gone",
                "getstatic p/Gone.f " + TEXT, "invokestatic p/Gone." + M)) {
            Throwable error = throwsExactly(NoClassDefFoundError.class, "p/Gone", () -> run(code));
            equal("java.lang.ClassNotFoundException: p.Gone", String.valueOf(error.getCause()));
        }
        throwsExactly(NoClassDefFoundError.class, "p/Gone", () -> type("class p/C extends p/Gone").load());
    }

    static void testResolutionIsLazy() throws Throwable {
        same(null, run("iconst_0; ifeq skip; invokestatic p/Gone.f()V; skip: aconst_null; "
                + "instanceof p/Gone; aconst_null; checkcast p/Gone"));
    }

    static void testFailedResolutionFailsAgain() throws Throwable {
        Loader loader = new Loader(running(type("class p/Main"), create("p/Late")));
        throwsExactly(NoClassDefFoundError.class, "p/Late", () -> loader.call("p.Main", "run"));
        loader.define(null, type("class p/Late").bytes());
        throwsExactly(NoClassDefFoundError.class, "p/Late", () -> loader.call("p.Main", "run"));
    }

    static void testLinkageErrorIsCaughtWhereItHappens() throws Throwable {
        equal("java.lang.NoSuchFieldError: gone", run("""
                catch try handler handler java/lang/LinkageError
                try: getstatic p/Main.gone I; aconst_null; areturn; handler:""").toString());
    }

    static void testMissingMembers() {
        throwsExactly(NoSuchFieldError.class, "f",
                () -> run("getstatic p/C.f " + TEXT, type("class p/C").field("static f I")));
        throwsExactly(NoSuchMethodError.class, "'java.lang.String p.C.m()'",
                () -> run("invokestatic p/C." + M, type("class p/C")));
        throwsExactly(NoSuchMethodError.class, "'int[] p.C.m(long, java.lang.String[][])'",
                () -> run("aconst_null; lconst_0; aconst_null; invokevirtual p/C.m(J[[Ljava/lang/String;)[I",
                type("class p/C")));
        throwsExactly(NoSuchMethodError.class,
                () -> run(create("p/C"), type("class p/A"), new ClassBuilder("class p/C extends p/A")));
    }

    static void testStaticAndInstanceMismatch() {
        ClassBuilder instance = type("class p/C", "public").field("f " + TEXT);
        ClassBuilder shared = type("class p/C", "public static").field("static f " + TEXT);
        Class<IncompatibleClassChangeError> error = IncompatibleClassChangeError.class;
        throwsExactly(error, "Expected static field p.C.f", () -> run("getstatic p/C.f " + TEXT, instance));
        throwsExactly(error, "Expected non-static field p.C.f",
                () -> run("aconst_null; getfield p/C.f " + TEXT, shared));
        throwsExactly(error, "Expected static method 'java.lang.String p.C.m()'",
                () -> run("invokestatic p/C." + M, instance));
        throwsExactly(error, "Expecting non-static method 'java.lang.String p.C.m()'",
                () -> run("aconst_null; invokevirtual p/C." + M, shared));
    }

    static void testOneConstantUsedBothWays() {
        throwsExactly(IncompatibleClassChangeError.class,
                () -> run("getstatic p/C.f " + TEXT + "\naconst_null; getfield p/C.f " + TEXT,
                type("class p/C").field("static f " + TEXT)));
        throwsExactly(IncompatibleClassChangeError.class,
                () -> run(create("p/C") + "invokevirtual p/C." + M + "\ninvokestatic p/C." + M,
                type("class p/C", "public")));
    }

    static void testClassAndInterfaceMismatch() {
        Class<IncompatibleClassChangeError> error = IncompatibleClassChangeError.class;
        throwsExactly(error, "Found interface p.I, but class was expected",
                () -> run("aconst_null; invokevirtual p/I." + M, type("interface p/I", "public")));
        throwsExactly(error, "Found class p.C, but interface was expected",
                () -> run("aconst_null; invokeinterface p/C." + M, type("class p/C", "public")));
        throwsExactly(error, () -> run("invokestatic p/I." + M, type("interface p/I", "public static")));
        throwsExactly(error, "class p.C has interface java.lang.Runnable as super class",
                () -> type("class p/C extends java/lang/Runnable").load());
        contains("class p.C can not implement java.lang.Thread, because it is not an interface",
                throwsExactly(error, () -> type("class p/C implements java/lang/Thread").load()).getMessage());
    }

    static void testFinalClassesAndMethods() {
        throwsExactly(IncompatibleClassChangeError.class, "class p.C cannot inherit from final class java.lang.String",
                () -> type("class p/C extends java/lang/String").load());
        contains("class p.C overrides final method p.A.m()Ljava/lang/String;",
                throwsExactly(IncompatibleClassChangeError.class,
                () -> run(create("p/C"), type("class p/A", "public final"), type("class p/C extends p/A", "public")))
                .getMessage());
    }

    static void testAbstractTypesCannotBeInstantiated() {
        throwsExactly(InstantiationError.class, "p.A", () -> run(create("p/A"), type("abstract class p/A")));
        throwsExactly(InstantiationError.class, "p.I", () -> run(create("p/I"), type("interface p/I")));
    }

    static void testCircularHierarchy() {
        throwsExactly(ClassCircularityError.class,
                () -> run(create("p/A"), type("class p/A extends p/B"), type("class p/B extends p/A")));
        throwsExactly(ClassCircularityError.class, "p/I", () -> type("interface p/I implements p/I").load());
    }

    static void testFieldLookupTriesInterfacesBeforeTheSuperclass() throws Throwable {
        equal("I", run("getstatic p/C.f " + TEXT, type("interface p/I").field("public static final f " + TEXT, "I"),
                type("class p/A").field("static f " + TEXT, "A"), type("class p/C extends p/A implements p/I")));
    }

    static void testUnboundNativeMethod() {
        throwsExactly(UnsatisfiedLinkError.class, "'java.lang.String p.C.m()'",
                () -> run("invokestatic p/C." + M, type("class p/C").method("static native " + M)));
    }

    static void testNamesBeyondTheJavaLanguage() throws Throwable {
        String odd = "p/\u00e9-\u4e16\ud83d\ude00";
        equal(odd.replace('/', '.'), run("invokestatic " + odd + "." + M, type("class " + odd, "static")));
    }

    static void testThreadsResolveTheSameSitesAtOnce() throws Exception {
        StringBuilder code = new StringBuilder("iconst_0\n");
        ClassBuilder target = type("class p/C");
        for (int i = 0; i < 30; i++) {
            target.field("static s" + i + " I", 1).field("f" + i + " I").method("m" + i + "()I", "iconst_2; ireturn");
            code.append(("getstatic p/C.s# I; iadd; aload 0; getfield p/C.f# I; iadd; aload 0; "
                    + "invokevirtual p/C.m#()I; iadd\n").replace("#", "" + i))
                    .append("ldc 'text" + (100 + i) + "; invokevirtual java/lang/String.length()I; iadd\n");
        }
        ClassBuilder main = type("class p/Main")
                .method("static sum()I", create("p/C") + "astore 0\n" + code + "ireturn");
        Class<?>[] copies = new Class<?>[60];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = new Loader(main, target).loadClass("p.Main");
        }
        CyclicBarrier start = new CyclicBarrier(3);
        Threads.inParallel(3, thread -> {
            for (Class<?> copy : copies) {
                start.await();
                equal(300, Loader.call(copy, "sum"));
            }
        });
    }
}
