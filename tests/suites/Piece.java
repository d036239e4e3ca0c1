import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs every Nth test class of a jar, and prints one line for each test: its outcome, its id and any failure.
 * Usage: Piece JAR CLASS_PATTERN INDEX COUNT
 */
public final class Piece implements TestExecutionListener {
    private static final int TRACE_FRAMES = 8;
    private final java.io.PrintStream results = System.out;

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getThrowable().isPresent()) {
            String failure = result.getThrowable().map(Piece::describe).orElse("");
            results.println(result.getStatus() + "\t" + oneLine(test.getUniqueId()) + "\t" + oneLine(failure));
        }
    }

    private static String describe(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return failure + " at " + List.of(frames).subList(0, Math.min(frames.length, TRACE_FRAMES));
    }

    private static String oneLine(String text) {
        return text.replaceAll("[^ -~]", "?");
    }

    public static void main(String[] args) throws IOException {
        Piece piece = new Piece();
        System.setOut(System.err);
        List<String> classes;
        try (JarFile jar = new JarFile(args[0])) {
            classes = jar.stream().map(JarEntry::getName).filter(name -> name.matches("[^$]*\\.class"))
                    .map(name -> name.replaceAll("\\.class$", "").replace('/', '.'))
                    .filter(name -> name.matches(args[1])).sorted().toList();
        }
        Launcher launcher = LauncherFactory.create();
        for (int i = Integer.parseInt(args[2]); i < classes.size(); i += Integer.parseInt(args[3])) {
            System.err.println("running " + classes.get(i));
            launcher.execute(LauncherDiscoveryRequestBuilder.request()
                    .selectors(DiscoverySelectors.selectClass(classes.get(i))).build(), piece);
        }
        System.exit(0);
    }
}
