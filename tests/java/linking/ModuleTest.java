package linking;

import static linking.Shapes.M;
import static linking.Shapes.run;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ModuleVisitor;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;

/** JVMS 5.3.6: readability and exports govern linking, in the boot layer and in layers made at run time. */
public class ModuleTest {
    public static void main(String[] args) {
        Check.run(ModuleTest.class, args);
    }

    static void testBootLayer() throws Exception {
        Module base = ModuleLayer.boot().findModule("java.base").orElseThrow();
        for (Class<?> member : List.of(Object.class, int.class, void.class, int[].class, String[][].class,
                List.class)) {
            same(base, member.getModule());
        }
        equal("java.sql", Class.forName("java.sql.Date").getModule().getName());
        equal("java.logging", java.util.logging.Level.class.getModule().getName());
        same(ModuleTest.class.getClassLoader().getUnnamedModule(), ModuleTest.class.getModule());
        that(List.of(Package.getPackages()).contains(Object.class.getPackage()), "java.lang is among the packages");
    }

    static void testJdkInternalsAreClosed() {
        Throwable error = throwsExactly(IllegalAccessError.class,
                () -> run("invokestatic jdk/internal/misc/VM.initLevel()I; aconst_null"));
        Check.matches("class p.Main \\(in unnamed module @0x\\w+\\) cannot access class "
                + "jdk.internal.misc.VM \\(in module java.base\\) "
                + "because module java.base does not export jdk.internal.misc to unnamed module @0x\\w+",
                error.getMessage());
        throwsExactly(InaccessibleObjectException.class,
                () -> String.class.getDeclaredField("value").setAccessible(true));
    }

    static void writeModule(String name, Consumer<ModuleVisitor> directives, ClassBuilder... classes) throws Exception {
        var writer = new jdk.internal.org.objectweb.asm.ClassWriter(0);
        writer.visit(61, jdk.internal.org.objectweb.asm.Opcodes.ACC_MODULE, "module-info", null, null, null);
        ModuleVisitor module = writer.visitModule(name, 0, "1.2");
        module.visitRequire("java.base", 0, null);
        directives.accept(module);
        Scratch.file("modules/" + name + "/module-info.class", writer.toByteArray());
        for (ClassBuilder member : classes) {
            Scratch.file("modules/" + name + "/" + member.name().replace('.', '/') + ".class", member.bytes());
        }
    }

    /** A new layer in which the class Main of each of friend, user and stranger calls into that package of library. */
    static ModuleLayer.Controller layerCalling(String target) throws Exception {
        writeModule("library", module -> {
            module.visitExport("api", 0);
            module.visitExport("shared", 0, "friend");
        }, type("public class api/A", "public static"), type("public class shared/A", "public static"),
                type("public class inner/A", "public static"),
                running(type("public class api/Tracer"), Shapes.create("java/lang/Throwable")));
        for (String name : List.of("friend", "user", "stranger")) {
            writeModule(name, module -> {
                module.visitExport(name, 0);
                if (!name.equals("stranger")) {
                    module.visitRequire("library", 0, null);
                }
            }, running(type("public class " + name + "/Main"), "invokestatic " + target + "/A." + M));
        }
        Configuration graph = ModuleLayer.boot().configuration()
                .resolve(ModuleFinder.of(Scratch.path("modules")), ModuleFinder.of(),
                Set.of("friend", "user", "stranger"));
        return ModuleLayer.defineModulesWithOneLoader(graph, List.of(ModuleLayer.boot()), null);
    }

    static Module module(ModuleLayer.Controller layer, String name) {
        return layer.layer().findModule(name).orElseThrow();
    }

    static Object callFrom(String name, ModuleLayer.Controller layer) throws Throwable {
        return Loader.call(Class.forName(module(layer, name), name + ".Main"), "run");
    }

    static void denied(String reason, String name, ModuleLayer.Controller layer) {
        contains(reason, throwsExactly(IllegalAccessError.class, () -> callFrom(name, layer)).getMessage());
    }

    static void testExportsAndReads() throws Throwable {
        equal("api.A", callFrom("user", layerCalling("api")));
        equal("shared.A", callFrom("friend", layerCalling("shared")));
        denied("because module library does not export shared to module user", "user", layerCalling("shared"));
        denied("because module library does not export inner to module friend", "friend", layerCalling("inner"));
        denied("because module stranger does not read module library", "stranger", layerCalling("api"));
    }

    static void testEdgesAddedAtRunTime() throws Throwable {
        ModuleLayer.Controller layer = layerCalling("inner");
        layer.addReads(module(layer, "stranger"), module(layer, "library"));
        layer.addExports(module(layer, "library"), "inner", module(layer, "stranger"));
        System.gc();
        equal("inner.A", callFrom("stranger", layer));
        denied("does not export inner", "user", layer);
    }

    static void testTracesNameTheModuleAndItsVersion() throws Throwable {
        Throwable made = (Throwable) Loader.call(Class.forName(module(layerCalling("api"), "library"), "api.Tracer"),
                "run");
        equal("library@1.2/api.Tracer.run(Unknown Source)", made.getStackTrace()[0].toString());
    }
}
