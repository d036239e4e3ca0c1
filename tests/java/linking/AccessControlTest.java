package linking;

import static linking.Shapes.M;
import static linking.Shapes.create;
import static linking.Shapes.run;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.util.List;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** JVMS 5.4.4: access to classes and members, final fields, nests and sealed classes. */
public class AccessControlTest {
    static final String CALL = "invokestatic q/A." + M;

    public static void main(String[] args) {
        Check.run(AccessControlTest.class, args);
    }

    /** HotSpot's messages go on to name the modules and loaders of both classes. */
    static void denied(String message, Check.Action action) {
        contains(message, throwsExactly(IllegalAccessError.class, action).getMessage());
    }

    static void testPackagePrivateClass() {
        for (String code : List.of(CALL, create("q/A"), "iconst_1; anewarray q/A", "iconst_1; anewarray [[Lq/A;",
                "ldc 'x; checkcast q/A")) {
            denied("failed to access class q.A from class p.Main (q.A and p.Main are in unnamed "
            + "module of loader 'throwaway' @",
                    () -> run(code, type("class q/A", "public static")));
        }
        denied("class p.C cannot access its superclass q.A",
                () -> run(create("p/C"), type("class q/A"), type("class p/C extends q/A")));
        denied("class p.C cannot access its superinterface q.I",
                () -> run(create("p/C"), type("interface q/I"), type("class p/C implements q/I")));
    }

    static void testMembersFromAnotherPackage() throws Throwable {
        equal("q.A", run(CALL, type("public class q/A", "public static")));
        for (String access : List.of("private ", "protected ", "")) {
            denied("class p.Main tried to access " + access + "method 'java.lang.String q.A.m()'",
                    () -> run(CALL, type("public class q/A", access + "static")));
            denied("class p.Main tried to access " + access + "field q.A.f",
                    () -> run("getstatic q/A.f [I", type("public class q/A").field(access + "static f [I")));
        }
    }

    static void testPublicMemberInheritedFromAHiddenAwayClass() throws Throwable {
        equal("q.Base", run(CALL, type("class q/Base", "public static"), type("public class q/A extends q/Base")));
    }

    static void testProtectedFromASubclass() throws Throwable {
        equal("q.A", new Loader(type("public class q/A", "protected static"),
                running(type("class p/C extends q/A"), CALL)).call("p.C", "run"));
        ClassBuilder viaSibling = running(type("class p/C extends q/A"),
                create("p/Sibling") + "invokevirtual p/Sibling." + M);
        denied("tried to access protected method",
                () -> new Loader(type("public class q/A", "protected"), type("class p/Sibling extends q/A"), viaSibling)
                .call("p.C", "run"));
    }

    static void testRunTimePackageIncludesTheLoader() {
        Loader upper = new Loader(type("public class q/A", "static"));
        denied("tried to access method", () -> new Loader(upper, running(type("class q/B"), CALL)).call("q.B", "run"));
    }

    static void testFinalFieldsAreSetOnlyByInitialisers() throws Throwable {
        denied("Update to static final field p.C.f attempted from a different class (p.Main) than "
                + "the field's declaring class",
                () -> run("iconst_1; putstatic p/C.f I; aconst_null", type("class p/C").field("static final f I")));
        String update = "iconst_1; putstatic p/C.f I; ldc 'done";
        denied("Update to static final field p.C.f attempted from a different method (run) than the "
                + "initializer method <clinit>",
                () -> Loader.call(running(type("class p/C").field("static final f I"), update).load(), "run"));
        equal("done", Loader.call(running(new ClassBuilder(52, "class p/C").field("static final f I"), update).load(),
                "run"));
    }

    static void testFinalFieldCheckHoldsAfterTheConstructorResolvedIt() {
        ClassBuilder type = new ClassBuilder("class p/C").field("final f I")
                .method("<init>()V",
                "aload 0; invokespecial java/lang/Object.<init>()V; aload 0; iconst_1; putfield p/C.f I; return");
        denied("Update to non-static final field p.C.f attempted from a different method (run)",
                () -> Loader.call(running(type, create("p/C") + "dup; iconst_2; putfield p/C.f I").load(), "run"));
    }

    static ClassBuilder member(String name, String host, String code) {
        return running(type("public class " + name).with(writer -> writer.visitNestHost(host)), code);
    }

    static void testNestmatesSharePrivateMembers() throws Throwable {
        ClassBuilder host = type("public class q/A", "private").with(writer -> writer.visitNestMember("q/B"));
        Loader loader = new Loader(host, type("class q/Sub extends q/A", "public"),
                member("q/B", "q/A", create("q/Sub") + "invokevirtual q/A." + M));
        equal("q.A", loader.call("q.B", "run"));
        same(loader.loadClass("q.A"), loader.loadClass("q.B").getNestHost());
        equal("[class q.A, class q.B]", List.of(loader.loadClass("q.B").getNestMembers()).toString());
    }

    static void testPrivateInterfaceMethodOfANestmate() throws Throwable {
        ClassBuilder host = type("interface q/I", "private").with(writer -> writer.visitNestMember("q/B"));
        ClassBuilder caller = member("q/B", "q/I", create("q/C") + "invokeinterface q/I." + M);
        equal("q.I", new Loader(host, type("class q/C implements q/I", "public"), caller).call("q.B", "run"));
        throwsExactly(IncompatibleClassChangeError.class,
                () -> new Loader(host, type("class q/C"), caller).call("q.B", "run"));
    }

    static void testFalseClaimToANestLeavesAClassAlone() throws Throwable {
        ClassBuilder host = type("public class q/A", "private static")
                .with(writer -> writer.visitNestMember("p/Foreign"));
        for (ClassBuilder claimant : List.of(member("q/Unlisted", "q/A", CALL), member("p/Foreign", "q/A", CALL),
                member("q/Orphan", "q/Gone", CALL))) {
            Class<?> loaded = new Loader(host, claimant).loadClass(claimant.name());
            denied("tried to access private method", () -> Loader.call(loaded, "run"));
            same(loaded, loaded.getNestHost());
        }
    }

    @SuppressWarnings("deprecation")
    static void testSealedTypesAdmitOnlyThoseTheyName() throws Throwable {
        ClassBuilder base = type("public class q/A").with(writer -> List.of("q/B", "p/Hidden", "q/Gone")
                .forEach(writer::visitPermittedSubclassExperimental));
        ClassBuilder face = type("public interface q/I")
                .with(writer -> writer.visitPermittedSubclassExperimental("q/B"));
        Loader loader = new Loader(base, face, type("class q/B extends q/A implements q/I"),
                type("class q/C extends q/A"),
                type("class q/D implements q/I"), type("class p/Hidden extends q/A"));
        that(loader.loadClass("q.A").isSealed() && !loader.loadClass("q.B").isSealed(), "only the base is sealed");
        equal("[class q.B]", List.of(loader.loadClass("q.A").getPermittedSubclasses()).toString());
        Class<IncompatibleClassChangeError> error = IncompatibleClassChangeError.class;
        throwsExactly(error, "class q.C cannot inherit from sealed class q.A", () -> loader.loadClass("q.C"));
        throwsExactly(error, "class q.D cannot implement sealed interface q.I", () -> loader.loadClass("q.D"));
        throwsExactly(error, () -> loader.loadClass("p.Hidden"));
        throwsExactly(error, () -> new Loader(loader, type("public class q/B extends q/A")).loadClass("q.B"));
    }
}
