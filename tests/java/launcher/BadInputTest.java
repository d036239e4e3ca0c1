// not-in: stress keep-dead-locals
package launcher;

import static support.Child.run;

import java.util.Arrays;
import java.util.Map;
import support.Check;
import support.Child;
import support.ClassBuilder;
import support.Loader;
import support.Scratch;

/** What the launcher cannot run gets a message that names the cause, and exit code 1. */
public class BadInputTest {
    public static void main(String[] args) {
        Check.run(BadInputTest.class, args);
    }

    static Child refused(String... options) throws Exception {
        String[] arguments = Arrays.copyOf(options, options.length + 2);
        arguments[options.length] = Program.class.getName();
        arguments[options.length + 1] = "echo";
        Child child = run(arguments).exits(1);
        Check.that(!child.stdout.contains("[echo]"), "the program does not run");
        return child;
    }

    static void testMissingOrUnfitMainClass() throws Exception {
        run("no.Such").exits(1).stdoutIs("")
                .stderrIs("Error: Could not find or load main class no.Such\nCaused by: "
                + "java.lang.ClassNotFoundException: no.Such\n");
        run(Check.class.getName()).exits(1).stderrHas("Main method not found in class support.Check");
        run().exits(1).stderrHas("Usage:");
    }

    static void testDamagedMainClass() throws Exception {
        Scratch.file("cut/launcher/Program.class", Arrays.copyOf(Loader.bytesOf(Program.class), 100));
        refused("-cp", Scratch.path("cut").toString()).stderrHas("java.lang.ClassFormatError");
        Scratch.file("typed/launcher/Program.class",
                new ClassBuilder("public class launcher/Program")
                .method("public static main([Ljava/lang/String;)V", "iconst_0; athrow").bytes());
        refused("-cp", Scratch.path("typed").toString()).stderrHas("java.lang.VerifyError");
    }

    static void testBadJars() throws Exception {
        run("-jar", "missing.jar").exits(1).stderrIs("Error: Unable to access jarfile missing.jar\n");
        run("-jar", Scratch.file("text.jar", "no archive")).exits(1).stderrHas("Invalid or corrupt jarfile");
        run("-jar", Scratch.jar("empty.jar", "", Map.of())).exits(1).stderrHas("no main manifest attribute");
    }

    static void testBadOptions() throws Exception {
        for (String option : new String[] {"-bogus", "--bogus", "-Xbogus", "-Xmx", "-Xmx12q", "-Xmx-1", "-Xms1.5g",
                "-Xssx", "-Xmx99999999999999999999"}) {
            refused(option).says(option);
        }
        refused("-XX:+Bogus").says("Bogus");
        refused("-XX:MaxHeapSize=many").says("MaxHeapSize");
        refused("-XX:+MaxHeapSize").says("MaxHeapSize");
        refused("-Xlog:bogus").says("bogus");
        refused("-Xlog:gc:file=" + Scratch.path("no/folder/gc.log")).says("gc.log");
        refused("-Xmaxfull").says("-Xmaxfull");
        refused("-Djava.ext.dirs=lib").says("java.ext.dirs");
        refused("-XX:VMOptionsFile=absent").says("absent");
        refused("-XX:Flags=absent").says("absent");
        refused("-XX:VMOptionsFile=" + Scratch.file("nested", "-XX:VMOptionsFile=other")).says("may not refer to");
        refused("@missing").says("missing");
    }

    static void testImpossibleSizes() throws Exception {
        for (String[] options : new String[][] {{"-Xmx1k"}, {"-Xmx0"}, {"-Xms128m", "-Xmx64m"}, {"-Xmx1000000g"}}) {
            Child child = refused(options);
            Check.matches("(?is).*(heap|-Xmx|could not (reserve|allocate)).*", child.stdout + child.stderr);
        }
        Child child = refused("-Xss1k");
        Check.matches("(?is).*(stack|-Xss).*", child.stdout + child.stderr);
    }

    static void testBadModules() throws Exception {
        run("-m", "no.such/no.Such").exits(1).says("Module no.such not found");
        refused("--add-modules", "no.such").says("Module no.such not found");
        refused("--add-opens", "nonsense").says("nonsense");
    }

    static void testLinkErrorBeforeTheExceptionClassesAreReady() throws Exception {
        Scratch.file("patch/java/lang/String.class",
                new ClassBuilder("public final class java/lang/String extends no/Such").bytes());
        refused("--patch-module", "java.base=" + Scratch.path("patch")).says("no/Such");
    }
}
