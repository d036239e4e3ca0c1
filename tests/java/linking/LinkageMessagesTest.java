package linking;

import static linking.Shapes.M;
import static linking.Shapes.create;
import static linking.Shapes.run;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.throwsExactly;

import support.Check;
import support.ClassBuilder;
import support.Loader;

/** The whole text of the long linkage messages. L stands for any throw-away loader, and U for an unnamed module. */
public class LinkageMessagesTest {
    static final String TAKE = "public take(LShared;)V";

    public static void main(String[] args) {
        Check.run(LinkageMessagesTest.class, args);
    }

    static void says(Class<? extends Throwable> error, String message, Check.Action action) {
        equal(message, throwsExactly(error, action).getMessage().replaceAll("'throwaway' @\\w+", "L")
                .replaceAll("unnamed module( @0x\\w+)?", "U"));
    }

    /** Runs Main, whose loader has a class Shared of its own, below a loader with another. */
    static void splitShared(boolean loadFirst, String header, String code) throws Throwable {
        Loader upper = new Loader(type("public class Shared"), type("public interface Face").method("abstract " + TAKE),
                type("public class Library").field("public static f LShared;").method(TAKE, "return"));
        upper.loadClass("Shared");
        Loader lower = new Loader(upper, type("public class Shared"), type("public class Middle extends Library"),
                running(type(header).method(TAKE, "return"), code));
        if (loadFirst) {
            lower.loadClass("Shared");
        }
        lower.call("Main", "run");
    }

    static void testConstraintsOfResolution() {
        String origins = " (Main is in U of loader L, parent loader L; Library is in U of loader L, parent loader 'app')";
        String call = "aconst_null; aconst_null; invokevirtual Library.take(LShared;)V; aconst_null";
        says(LinkageError.class, "loader constraint violation: when resolving method 'void Library.take(Shared)' the class loader L "
                + "of the current class, Main, and the class loader L for the method's defining class, Library, have different "
                + "Class objects for the type Shared used in the signature" + origins, () -> splitShared(true, "class Main", call));
        says(LinkageError.class, "loader constraint violation: when resolving field \"f\" of type Shared, the class loader L of the "
                + "current class, Main, and the class loader L for the field's defining class, Library, have different Class "
                + "objects for type Shared" + origins, () -> splitShared(true, "class Main", "getstatic Library.f LShared;"));
    }

    static void testConstraintsOfOverriding() {
        says(LinkageError.class, "loader constraint violation for class Main: when selecting overriding method 'void Main.take(Shared)' "
                + "the class loader L of the selected method's type Main, and the class loader L for its super type Library have "
                + "different Class objects for the type Shared used in the signature (Main is in U of loader L, parent loader L; "
                + "Library is in U of loader L, parent loader 'app')", () -> splitShared(true, "class Main extends Library", "aconst_null"));
        says(LinkageError.class, "loader constraint violation in interface itable initialization for class Main: when selecting method "
                + "'void Face.take(Shared)' the class loader L for super interface Face, and the class loader L of the selected "
                + "method's class, Main have different Class objects for the type Shared used in the signature (Face is in U of "
                + "loader L, parent loader 'app'; Main is in U of loader L, parent loader L)",
                () -> splitShared(true, "class Main implements Face", "aconst_null"));
        contains("for its super type Library", throwsExactly(LinkageError.class,
                () -> splitShared(true, "class Main extends Middle", "aconst_null")).getMessage());
    }

    static void testConstraintOnALaterDefinition() {
        says(LinkageError.class, "loader constraint violation: loader L wants to load class Shared. A different class with the same "
                + "name was previously loaded by L. (Shared is in U of loader L, parent loader 'app')",
                () -> splitShared(false, "class Main extends Library", "aconst_null"));
    }

    static void testDuplicateDefinition() {
        Loader loader = new Loader();
        loader.define(null, type("interface p/I").bytes());
        says(LinkageError.class, "loader L attempted duplicate interface definition for p.I. (p.I is in U of loader L, parent loader 'app')",
                () -> loader.define(null, type("interface p/I").bytes()));
        says(NoClassDefFoundError.class, "p/B (wrong name: p/A)", () -> loader.define("p.B", type("class p/A").bytes()));
    }

    static void testInaccessibleSupertypes() {
        says(IllegalAccessError.class, "class p.C cannot access its abstract superclass java.lang.AbstractStringBuilder (p.C is in U of "
                + "loader L; java.lang.AbstractStringBuilder is in module java.base of loader 'bootstrap')",
                () -> type("class p/C extends java/lang/AbstractStringBuilder").load());
        String barrier = " check failed: class p.C (in U) cannot access class sun.nio.cs.# (in module java.base) because module "
                + "java.base does not export sun.nio.cs to U";
        says(IllegalAccessError.class, "superclass access" + barrier.replace("#", "StreamDecoder"),
                () -> type("class p/C extends sun/nio/cs/StreamDecoder").load());
        says(IllegalAccessError.class, "superinterface" + barrier.replace("#", "ArrayDecoder"),
                () -> type("class p/C implements sun/nio/cs/ArrayDecoder").load());
    }

    static void testReflectionAccessorsCannotBeExtended() {
        says(IllegalAccessError.class, "class p.C loaded by L cannot access jdk/internal/reflect superclass "
                + "jdk.internal.reflect.MagicAccessorImpl", () -> type("class p/C extends jdk/internal/reflect/MagicAccessorImpl").load());
    }

    static void testRejectedNestMember() {
        ClassBuilder claimant = running(type("class p/B").with(writer -> writer.visitNestHost("p/A")), "invokestatic p/A." + M);
        says(IllegalAccessError.class, "class p.B tried to access private method 'java.lang.String p.A.m()' (p.B and p.A are in U of "
                + "loader L), (Type p.B (loader: L) is not a nest member of type p.A (loader: L): current type is not listed as a "
                + "nest member)", () -> new Loader(type("class p/A", "private static"), claimant).call("p.B", "run"));
    }

    static void testSelectedMethodIsUnusable() {
        String call = create("p/C") + "invokeinterface p/I." + M;
        says(AbstractMethodError.class, "Receiver class p.C does not define or inherit an implementation of the resolved method "
                + "'abstract java.lang.String m()' of interface p.I. Selected method is 'abstract java.lang.String p.A.m()'.",
                () -> run(call, type("interface p/I", "public abstract"), type("abstract class p/A", "public abstract"),
                        type("class p/C extends p/A implements p/I")));
        says(IllegalAccessError.class, "'java.lang.String p.C.m()'",
                () -> run(call, type("interface p/I", "public abstract"), type("class p/C implements p/I", "")));
    }

    static void testSpecialAndStaticCalls() {
        says(NoSuchMethodError.class, "p.C: method 'void <init>()' not found", () -> run(create("p/C"), new ClassBuilder("class p/C")));
        says(IncompatibleClassChangeError.class, "Method 'java.lang.String p.I.m()' must be InterfaceMethodref constant",
                () -> run("invokestatic p/I." + M, type("interface p/I", "public static")));
        says(IncompatibleClassChangeError.class, "Expected instance not static method 'java.lang.String p.I.m()'",
                () -> run("aconst_null; invokeinterface p/I." + M, type("interface p/I", "public static")));
        says(AbstractMethodError.class, "'java.lang.String p.A.m()'", () -> new Loader(type("abstract class p/A", "public abstract"),
                running(type("class p/C extends p/A"), create("p/C") + "invokespecial p/A." + M)).call("p.C", "run"));
    }
}
