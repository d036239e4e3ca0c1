package linking;

import static linking.Shapes.M;
import static linking.Shapes.create;
import static linking.Shapes.run;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.equal;
import static support.Check.throwsExactly;

import java.util.List;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** JVMS 5.4.3.3 to 5.4.6: which method a call reaches, in hierarchies that javac would often refuse. */
public class MethodSelectionTest {
    static final String ON_I = create("p/C") + "invokeinterface p/I." + M;
    static final String ON_C = create("p/C") + "invokevirtual p/C." + M;

    public static void main(String[] args) {
        Check.run(MethodSelectionTest.class, args);
    }

    static void testClassMethodBeatsDefault() throws Throwable {
        equal("p.A", run(ON_I, type("interface p/I", "public"), type("class p/A", "public"),
                type("class p/C extends p/A implements p/I")));
    }

    static void testMostSpecificDefaultWins() throws Throwable {
        ClassBuilder[] types = {type("interface p/I", "public"), type("interface p/J implements p/I", "public"),
            type("interface p/K implements p/I"), type("class p/A implements p/I"),
            type("class p/C extends p/A implements p/K p/J p/I")};
        equal("p.J", run(ON_I, types));
        equal("p.J", run(ON_C, types));
        equal("p.J", run(create("p/C") + "invokevirtual p/A." + M, types));
        equal("p.J", run(create("p/C") + "invokeinterface p/K." + M, types));
    }

    static void testDefaultBeatsUnrelatedAbstract() throws Throwable {
        ClassBuilder[] types = {type("interface p/I", "public abstract"), type("interface p/J", "public"),
                type("class p/C implements p/I p/J")};
        equal("p.J", run(ON_I, types));
        equal("p.J", run(ON_C, types));
    }

    static void testConflictingDefaultsFailEveryTime() throws Throwable {
        for (String call : List.of(ON_I, ON_C)) {
            Loader loader = new Loader(type("interface p/I", "public"), type("interface p/J", "public"),
                    running(type("class p/C implements p/I p/J"), call));
            // JVMS 6.5 names IncompatibleClassChangeError; HotSpot throws its subclass AbstractMethodError from
            // invokeinterface.
            int failures = 0;
            for (int i = 0; i < 300; i++) {
                try {
                    loader.call("p.C", "run");
                } catch (IncompatibleClassChangeError expected) {
                    failures++;
                }
            }
            equal(300, failures);
        }
        throwsExactly(IncompatibleClassChangeError.class, "Conflicting default methods: p/I.m p/J.m",
                () -> run(ON_C, type("interface p/I", "public"), type("interface p/J", "public"),
                type("class p/C implements p/I p/J")));
    }

    static void testAbstractMethodsHideDefaults() {
        throwsExactly(AbstractMethodError.class, () -> run(ON_I, type("interface p/I", "public"),
                type("interface p/J implements p/I", "public abstract"), type("class p/C implements p/J")));
        throwsExactly(AbstractMethodError.class, () -> run(ON_I, type("interface p/I", "public"),
                type("abstract class p/A", "public abstract"), type("class p/C extends p/A implements p/I")));
    }

    static void testMissingImplementation() {
        String message = "Receiver class p.C does not define or inherit an implementation of the resolved method "
                + "'abstract java.lang.String m()' of ";
        throwsExactly(AbstractMethodError.class, message + "interface p.I.",
                () -> run(ON_I, type("interface p/I", "public abstract"), type("class p/C implements p/I")));
        throwsExactly(AbstractMethodError.class, message + "abstract class p.A.",
                () -> run(create("p/C") + "invokevirtual p/A." + M,
                type("abstract class p/A", "public abstract"), type("class p/C extends p/A")));
    }

    static void testAbstractClassInheritsAnInterfaceMethod() throws Throwable {
        equal("p.C", run(create("p/C") + "invokevirtual p/A." + M, type("interface p/I", "public abstract"),
                type("abstract class p/A implements p/I"), type("class p/C extends p/A", "public")));
    }

    static void testReceiverMustImplementTheNamedInterface() {
        String message = "Class p.C does not implement the requested interface p.I";
        throwsExactly(IncompatibleClassChangeError.class, message,
                () -> run(ON_I, type("interface p/I", "public abstract"), type("class p/C", "public")));
        throwsExactly(IncompatibleClassChangeError.class, message,
                () -> run(ON_I, type("interface p/J", "public"), type("interface p/I implements p/J"),
                type("class p/C implements p/J")));
    }

    static void testInterfaceCallNeedsAPublicMethod() {
        for (String access : List.of("", "protected")) {
            throwsExactly(IllegalAccessError.class,
                    () -> run(ON_I, type("interface p/I", "public abstract"),
                    type("class p/C implements p/I", access)));
        }
    }

    static void testPrivateAndStaticMethodsDoNotOverride() throws Throwable {
        for (String access : List.of("private", "public static")) {
            equal("p.A", run(create("p/C") + "invokevirtual p/A." + M, type("class p/A", "public"),
                    type("class p/C extends p/A", access)));
            equal("p.I", run(ON_I, type("interface p/I", "public"), type("interface p/J implements p/I", access),
                    type("class p/C implements p/J")));
            throwsExactly(NoSuchMethodError.class,
                    () -> run(ON_C, type("interface p/I", access), type("class p/C implements p/I")));
        }
    }

    static void testPackagePrivateIsOverriddenOnlyFromItsPackage() throws Throwable {
        String call = create("p/C") + "invokevirtual p/A." + M;
        equal("p.A", run(call, type("public class p/A", ""), type("public class q/B extends p/A", "public"),
                type("class p/C extends q/B")));
        equal("p.C", run(call, type("public class p/A", ""), type("public class q/B extends p/A", ""),
                type("class p/C extends q/B", "")));
    }

    static void testOverridingIsTransitive() throws Throwable {
        equal("q.C", run(create("q/C") + "invokevirtual p/A." + M,
                type("public class p/A", ""), type("public class p/B extends p/A", "public"),
                type("public class q/C extends p/B", "public")));
    }

    static void testOneMethodOverridesTwoUnrelatedOnes() throws Throwable {
        ClassBuilder[] types = {type("public class p/A", ""), type("public class q/B extends p/A", "public"),
                type("class p/C extends q/B", "public")};
        equal("p.C", run(create("p/C") + "invokevirtual p/A." + M, types));
        equal("p.C", run(create("p/C") + "invokevirtual q/B." + M, types));
    }

    static void testSamePackageNameInAnotherLoaderDoesNotOverride() throws Throwable {
        Loader upper = new Loader(type("public class p/A", "")
                .method("static call(Lp/A;)Ljava/lang/String;", "aload 0; invokevirtual p/A." + M + "\nareturn"));
        Object receiver = new Loader(upper, type("public class p/C extends p/A", "")).loadClass("p.C").getConstructor()
                .newInstance();
        equal("p.A", upper.call("p.A", "call", receiver));
    }

    static void testSuperCallStartsAtTheDirectSuperclass() throws Throwable {
        ClassBuilder caller = running(type("class p/C extends p/B", "public"),
                create("p/C") + "invokespecial p/A." + M);
        equal("p.B", new Loader(type("class p/A", "public"), type("class p/B extends p/A", "public"), caller)
                .call("p.C", "run"));
    }

    static void testSuperCallToInterfaceMethods() throws Throwable {
        String call = create("p/C") + "invokespecial p/J." + M + " interface";
        ClassBuilder caller = running(type("class p/C implements p/J", "public"), call);
        equal("p.I", new Loader(type("interface p/I", "public"), type("interface p/J implements p/I"), caller)
                .call("p.C", "run"));
        throwsExactly(AbstractMethodError.class,
                () -> new Loader(type("interface p/J", "public abstract"), caller).call("p.C", "run"));
    }

    static void testObjectMethodsThroughAnInterface() throws Throwable {
        ClassBuilder[] types = {type("interface p/I"),
            type("class p/C implements p/I").method("public toString()Ljava/lang/String;", "ldc 'mine; areturn")};
        equal("mine", run(create("p/C") + "invokeinterface p/I.toString()Ljava/lang/String;", types));
        equal("class p.C", run(create("p/C") + "invokeinterface p/I.getClass()Ljava/lang/Class;", types).toString());
        throwsExactly(NoSuchMethodError.class,
                () -> run(create("p/C") + "invokeinterface p/I.clone()Ljava/lang/Object;", types));
    }

    static void testMethodsMayDifferOnlyInReturnType() throws Throwable {
        equal("p.A", run(ON_C, type("class p/A", "public"),
                type("class p/C extends p/A").method("public m()Ljava/lang/Object;", "aconst_null; areturn")));
    }

    public interface Numbered {
        int number();
    }

    public static class Zero implements Numbered {
        @Override
        public int number() {
            return 0;
        }
    }

    static void testCallSitesFollowEachNewlyLoadedOverride() throws Exception {
        Zero[] receivers = new Zero[12];
        receivers[0] = new Zero();
        for (int count = 1; count < receivers.length; count++) {
            int sum = 0;
            for (int i = 0; i < 2000 * count; i++) {
                Numbered numbered = receivers[i % count];
                sum += numbered.number() + receivers[i % count].number();
            }
            equal(2000 * count * (count - 1), sum);
            receivers[count] = (Zero) type("public class Next extends linking/MethodSelectionTest$Zero")
                    .method("public number()I", "bipush " + count + "; ireturn").load().getConstructor().newInstance();
        }
    }
}
