import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Permission;
import java.security.Policy;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Links the mutants that the verifier has accepted, in random order, and calls their methods. A mutant may do anything
 * at all, so it runs under a security manager that lets it do nothing but compute, and only for a moment.
 * Usage: RunAccepted CLASSES MUTANTS link|run SECONDS
 */
@SuppressWarnings("deprecation")
public class RunAccepted {
    static final int PATIENCE_MILLIS = 100;
    static final Map<String, byte[]> CLASSES = new HashMap<>();
    static final ThreadGroup SANDBOX = new ThreadGroup("sandbox") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {}
    };
    static volatile int calls;

    /** Defines a mutant's fellows too, so that it has access to them. */
    static class MutantLoader extends ClassLoader {
        MutantLoader() {
            super(null);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            Class<?> found = findLoadedClass(name);
            return found != null ? found : CLASSES.containsKey(name) ? define(CLASSES.get(name)) : super.loadClass(name, resolves);
        }
    }

    static class NothingForMutants extends Policy {
        final Class<?> loaderClass = MutantLoader.class; // loaded before any check

        @Override
        public boolean implies(ProtectionDomain domain, Permission permission) {
            return !loaderClass.isInstance(domain.getClassLoader());
        }
    }

    /** Mutants start no threads either. */
    static class Guard extends SecurityManager {
        @Override
        public void checkAccess(ThreadGroup group) {
            checkPermission(new RuntimePermission("modifyThreadGroup"));
        }
    }

    static Object sample(Class<?> type) {
        if (type.isArray()) {
            return Array.newInstance(type.getComponentType(), 16);
        }
        if (type.isPrimitive()) {
            return type == boolean.class ? (Object) true : type == char.class ? (Object) 'a' : (Object) (byte) 3;
        }
        return type.isInstance("") ? "text" : null;
    }

    static void callAll(List<Executable> members) {
        Object receiver = null;
        for (Executable member : members) {
            Object[] arguments = Stream.of(member.getParameterTypes()).map(RunAccepted::sample).toArray();
            try {
                if (member instanceof Constructor<?> constructor) {
                    calls++;
                    receiver = constructor.newInstance(arguments);
                } else if (receiver != null || Modifier.isStatic(member.getModifiers())) {
                    calls++;
                    ((Method) member).invoke(receiver, arguments);
                }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError expected) {
                if (expected.getCause() instanceof ThreadDeath) {
                    return;
                }
            }
        }
    }

    static void runBriefly(List<Executable> members) throws InterruptedException {
        Thread thread = new Thread(SANDBOX, () -> callAll(members));
        thread.setDaemon(true);
        thread.start();
        thread.join(PATIENCE_MILLIS);
        for (int attempt = 0; attempt < 50 && thread.isAlive(); attempt++) {
            thread.stop();
            thread.join(2);
        }
        thread.suspend(); // if it catches everything
    }

    /** Asking for a class's members links it. Null if a class that it names is missing, or does not suit it. */
    static List<Executable> link(byte[] bytes) {
        try {
            Class<?> mutant = new MutantLoader().define(bytes);
            List<Executable> members = new ArrayList<>(List.of(mutant.getDeclaredConstructors()));
            members.addAll(List.of(mutant.getDeclaredMethods()));
            members.forEach(member -> member.setAccessible(true));
            return members;
        } catch (VerifyError | ClassFormatError refusal) {
            throw refusal;
        } catch (LinkageError | SecurityException unsuited) {
            return null;
        }
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return new ArrayList<>(paths.filter(Files::isRegularFile).toList());
        }
    }

    public static void main(String[] args) throws Exception {
        Path classes = Path.of(args[0]);
        for (Path file : filesIn(classes)) {
            CLASSES.put(classes.relativize(file).toString().replace(".class", "").replace('/', '.'), Files.readAllBytes(file));
        }
        List<Path> mutants = filesIn(Path.of(args[1]));
        Collections.shuffle(mutants);
        PrintStream report = System.out;
        Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> thrown.printStackTrace(report));
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        Policy.setPolicy(new NothingForMutants());
        System.setSecurityManager(new Guard());
        int linked = 0;
        int refused = 0;
        long end = System.nanoTime() + Long.parseLong(args[3]) * 1_000_000_000;
        for (Path mutant : mutants) {
            if (System.nanoTime() > end) {
                break;
            }
            Files.writeString(Path.of("latest-mutant"), mutant + "\n"); // for after a crash
            try {
                List<Executable> members = link(Files.readAllBytes(mutant));
                linked += members == null ? 0 : 1;
                if (members != null && args[2].equals("run")) {
                    runBriefly(members);
                }
            } catch (VerifyError | ClassFormatError refusal) {
                refused++;
                report.println(mutant + ": " + refusal.toString().lines().findFirst().orElseThrow());
            } catch (OutOfMemoryError hoarded) {
                System.gc();
            }
        }
        report.printf("%s, %s: %d mutants linked, %d refused, %d calls%n", System.getProperty("java.vm.name"),
                System.getProperty("java.vm.info"), linked, refused, calls);
        System.exit(refused == 0 && (args[2].equals("run") ? calls : linked) > 0 ? 0 : 1);
    }
}
