// flags: -Xmx64m
// stress-interval: 2000
package gc;

import static gc.Garbage.collectUntil;
import static support.Check.equal;
import static support.Check.that;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** JLS 12.7: a class is unloaded when its loader is unreachable, and not before. */
public class ClassUnloadingTest {
    interface Use {
        Object of(Class<?> plugin) throws Throwable;
    }

    static WeakReference<Object> loader;
    static volatile Object held;

    public static void main(String[] args) {
        Check.run(ClassUnloadingTest.class, args);
    }

    static ClassBuilder plugin(int number) {
        return new ClassBuilder("public class gc/Plugin implements java/util/function/IntSupplier").constructor()
                .field("static state [B")
                .method("static <clinit>()V", "ldc 500000; newarray byte; putstatic gc/Plugin.state [B; return")
                .method("public getAsInt()I", "ldc " + number + "; ireturn")
                .method("public static fail()V", "aconst_null; athrow")
                .method("public static collect()I",
                "invokestatic java/lang/System.gc()V; getstatic gc/Plugin.state [B; arraylength; ireturn");
    }

    static void hold(Use use) throws Throwable {
        Class<?> plugin = plugin(0).load();
        loader = new WeakReference<>(plugin.getClassLoader());
        held = use.of(plugin);
    }

    static void keepsItsLoader(Use use) throws Throwable {
        hold(use);
        Garbage.untilCollected();
        System.gc();
        that(!loader.refersTo(null), "the loader is kept");
        held = null;
        collectUntil("the loader is collected", () -> loader.refersTo(null));
    }

    static Throwable thrownBy(Class<?> plugin) throws Exception {
        try {
            plugin.getMethod("fail").invoke(null);
            return null;
        } catch (java.lang.reflect.InvocationTargetException e) {
            return e.getCause();
        }
    }

    static void testWhatKeepsALoaderAlive() throws Throwable {
        keepsItsLoader(plugin -> plugin);
        keepsItsLoader(plugin -> plugin.getConstructor().newInstance());
        keepsItsLoader(plugin -> java.lang.reflect.Array.newInstance(plugin, 0, 0));
        keepsItsLoader(plugin -> MethodHandles.publicLookup()
                .findStatic(plugin, "fail", MethodType.methodType(void.class)));
        keepsItsLoader(ClassUnloadingTest::thrownBy);
    }

    static void testLiveLoaderKeepsItsClassesAndTheirStatics() throws Throwable {
        hold(plugin -> {
            plugin.getConstructor().newInstance();
            return plugin.getClassLoader();
        });
        System.gc();
        equal(500_000, ((Loader) held).call("gc.Plugin", "collect"));
    }

    /** The receiver is dropped, so that only frames refer to the class. */
    static void testRunningMethodKeepsItsClass() throws Exception {
        ClassBuilder starter = plugin(0).method("public toString()Ljava/lang/String;", """
                aconst_null; astore 0; invokestatic gc/Plugin.collect()I
                invokestatic java/lang/Integer.toString(I)Ljava/lang/String;
                areturn""");
        equal("500000", starter.load().getConstructor().newInstance().toString());
    }

    static void testCallSitesNeitherKeepNorConfuseUnloadedClasses() throws Exception {
        for (int i = 0; i < 300; i++) {
            IntSupplier plugin = (IntSupplier) plugin(i).load().getConstructor().newInstance();
            equal(i, plugin.getAsInt());
            if (i % 30 == 0) {
                System.gc();
            }
        }
    }

    static WeakReference<Class<?>> defineHidden(MethodHandles.Lookup.ClassOption... options) throws Exception {
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(plugin(5).bytes(), true, options).lookupClass();
        equal(5, ((IntSupplier) hidden.getConstructor().newInstance()).getAsInt());
        return new WeakReference<>(hidden);
    }

    static void testHiddenClassesDieAloneUnlessStrong() throws Exception {
        WeakReference<Class<?>> weak = defineHidden();
        WeakReference<Class<?>> strong = defineHidden(MethodHandles.Lookup.ClassOption.STRONG);
        collectUntil("the hidden class is unloaded", () -> weak.refersTo(null));
        that(!strong.refersTo(null), "the strong one lives as long as its loader");
    }
}
