package linking;

import static linking.Shapes.type;

import java.util.Map;
import support.Check;
import support.Child;
import support.ClassBuilder;
import support.Scratch;

/** What the boot loader sees, and what the VM asks a security manager. Each case runs a child VM. */
public class BootPathTest {
    public static void main(String[] args) {
        Check.run(BootPathTest.class, args);
    }

    /** Prints the loader, module and package version of each class named. */
    public static class Probe {
        public static void main(String[] names) {
            for (String name : names) {
                try {
                    Class<?> found = Class.forName(name);
                    System.out.println(found.getClassLoader() + " " + found.getModule().getName() + " "
                            + found.getPackage().getImplementationVersion());
                } catch (ClassNotFoundException e) {
                    System.out.println("missing");
                }
            }
        }
    }

    static Map.Entry<String, byte[]> entry(String name) {
        ClassBuilder builder = type("public class " + name);
        return Map.entry(name + ".class", builder.bytes());
    }

    static Child probe(String option, String... names) throws Exception {
        var arguments = new java.util.ArrayList<>(java.util.List.of(option, Probe.class.getName()));
        arguments.addAll(java.util.List.of(names));
        return Child.run(arguments.toArray(new String[0])).exits(0);
    }

    static void testAppendedPathCannotAddToAModule() throws Exception {
        String jar = Scratch.jar("boot.jar", "Implementation-Version: 7", Map.ofEntries(entry("extra/A"), entry("java/util/Extra")));
        probe("-Xbootclasspath/a:/no/such.jar:" + jar, "extra.A", "java.util.Extra", "extra.B")
                .stdoutIs("null null 7\nmissing\nmissing\n");
    }

    static void testPatchAddsClassesAndPackages() throws Exception {
        String jar = Scratch.jar("patch.jar", "Implementation-Version: 7", Map.ofEntries(entry("extra/A"), entry("java/util/Extra")));
        probe("--patch-module=java.base=" + jar, "extra.A", "java.util.Extra").stdoutIs("null java.base null\n".repeat(2));
    }

    static void testModulesLeftOutAreInvisible() throws Exception {
        probe("--limit-modules=java.base", "java.util.logging.Level", "java.sql.Date").stdoutIs("missing\nmissing\n");
    }

    static void testLoadingIsLogged() throws Exception {
        probe("-Xlog:class+load", "java.util.logging.Level").stdoutHas("java.util.logging.Level source: ")
                .stdoutHas("linking.BootPathTest$Probe source: file:");
    }

    /** Its loader asks no security manager, so only the VM can refuse the restricted package. */
    public static class Guarded {
        @SuppressWarnings("removal")
        public static void main(String[] args) throws Exception {
            byte[] user = java.util.Base64.getDecoder().decode(args[0]);
            Class<?> defined = new ClassLoader(null) {
                Class<?> define() {
                    return defineClass(null, user, 0, user.length);
                }
            }.define();
            Runnable use = (Runnable) defined.getConstructor().newInstance();
            System.setSecurityManager(new SecurityManager());
            try {
                use.run();
            } catch (SecurityException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static void testResolutionChecksPackageAccess() throws Exception {
        byte[] user = type("public class User implements java/lang/Runnable")
                .method("public run()V", "iconst_0; anewarray sun/misc/Unsafe; return").bytes();
        Child.run(Guarded.class.getName(), java.util.Base64.getEncoder().encodeToString(user)).exits(0)
                .stdoutHas("accessClassInPackage.sun.misc");
    }
}
