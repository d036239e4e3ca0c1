import java.lang.instrument.Instrumentation;
import java.util.List;
import org.pastalab.fray.instrumentation.base.ApplicationCodeTransformer;

/**
 * Has Fray switch at plain fields. Its launcher's agent instruments only volatile ones, even with {@code --memory}; its
 * other agent instruments them all, but runs a program once in each JVM.
 */
public final class PlainFieldAgent {
    private PlainFieldAgent() {}

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ApplicationCodeTransformer(true, List.of()));
    }
}
