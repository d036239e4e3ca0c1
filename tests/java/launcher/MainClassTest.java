// not-in: stress keep-dead-locals
package launcher;

import static support.Child.run;

import java.util.Map;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;

/** Each way of telling the launcher where the program is. */
public class MainClassTest {
    static final String PROGRAM = Program.class.getName();
    static final String ENTRY = "launcher/Program.class";

    public static void main(String[] args) {
        Check.run(MainClassTest.class, args);
    }

    static String programJar(String name, String manifest) throws Exception {
        return Scratch.jar(name, manifest, Map.of(ENTRY, Loader.bytesOf(Program.class)));
    }

    static void testClassPath() throws Exception {
        String jar = programJar("program.jar", "");
        run("-cp", "missing:" + jar, PROGRAM, "properties", "java.class.path").exits(0)
                .stdoutIs("missing:" + jar + "\n");
        run("--class-path", Scratch.path("*").toString(), PROGRAM, "echo").stdoutIs("[echo]\n");
    }

    static void testJarWithItsManifest() throws Exception {
        programJar("library.jar", "");
        String jar = Scratch.jar("main.jar",
                "Main-Class: " + PROGRAM + "\nClass-Path: library.jar\nAdd-Opens: java.base/java.lang", Map.of());
        run("-jar", jar, "open").exits(0).stdoutIs("true\n");
    }

    static void testModule() throws Exception {
        ClassWriter descriptor = new ClassWriter(0);
        descriptor.visit(Opcodes.V17, Opcodes.ACC_MODULE, "module-info", null, null, null);
        descriptor.visitModule("app", 0, null).visitRequire("java.base", 0, null);
        String jar = Scratch.jar("app.jar", "",
                Map.of("module-info.class", descriptor.toByteArray(), ENTRY, Loader.bytesOf(Program.class)));
        run("-p", jar, "-m", "app/" + PROGRAM, "load", PROGRAM).exits(0)
                .stdoutHas("app jdk.internal.loader.ClassLoaders$AppClassLoader");
        run("-p", jar, "--add-opens", "java.base/java.lang=app", "--add-modules", "java.sql", "--add-reads",
                "app=java.sql",
                "--module", "app/" + PROGRAM, "open").stdoutIs("true\n").stderrIs("");
    }

    static void testAdditionsToTheBootLoader() throws Exception {
        String jar = Scratch.jar("boot.jar", "",
                Map.of("extra/Added.class", new ClassBuilder("public class extra/Added").bytes()));
        run("-Xbootclasspath/a:" + jar, PROGRAM, "load", "extra.Added").stdoutIs("null null\n");
        run("--patch-module", "java.base=" + jar, PROGRAM, "load", "extra.Added").stdoutIs("java.base null\n");
    }

    static void testSourceFile() throws Exception {
        String source = Scratch.file("Hello.java",
                "class Hello { public static void main(String[] a) { System.out.println(a[0]); } }");
        run(source, "hello").exits(0).stdoutIs("hello\n").stderrIs("");
    }

    static void testPreviewClassesNeedTheOption() throws Exception {
        Scratch.file("preview/Preview.class", new ClassBuilder(Opcodes.V17 | Opcodes.V_PREVIEW, "public class Preview")
                .method("public static main([Ljava/lang/String;)V", "return").bytes());
        run("-cp", Scratch.path("preview").toString(), "Preview").exits(1).stderrHas("UnsupportedClassVersionError")
                .stderrHas("--enable-preview");
        run("--enable-preview", "-cp", Scratch.path("preview").toString(), "Preview").exits(0);
    }
}
