package tiers;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.IntSupplier;
import support.Check;

/** A program for ModesTest to watch. Its argument says what it does. */
public class Workload {
    static int divisor = 3;

    static int once() {
        return 1;
    }

    static int hot(int value) {
        return value < 0 ? value / divisor : value + 1;
    }

    static int call(int first, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += hot(first);
        }
        return sum;
    }

    /** Its callers cannot inline it away, since they go through reflection. */
    public static int reflected(int value) {
        return value < 0 ? value / divisor : value + 1;
    }

    static void reflect(int value, int count) throws Exception {
        java.lang.reflect.Method method = Workload.class.getMethod("reflected", int.class);
        for (int i = 0; i < count; i++) {
            Check.equal(value < 0 ? -3 : 2, method.invoke(null, value));
        }
    }

    static int measure(IntSupplier supplier) {
        return supplier.getAsInt();
    }

    /** The second class has been called at another site, so that its method is linked. */
    static void changeReceiver() {
        IntSupplier[] suppliers = {() -> 1, () -> 2};
        Check.equal(2, suppliers[1].getAsInt());
        for (int i = 0; i < 2000; i++) {
            Check.equal(1 + i / 1000, measure(suppliers[i / 1000]));
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "brief" -> System.out.println(System.getProperty("java.vm.info") + " " + once());
            case "hot" -> System.out.println("sum " + call(1, 200_000));
            case "rare", "frequent" -> {
                reflect(1, 1000);
                reflect(-9, args[0].equals("rare") ? 20 : 1000);
            }
            case "calls" -> reflect(1, 30_000);
            case "second-receiver" -> changeReceiver();
            case "timed" -> {
                CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
                Check.eventually("compiling takes time", () -> compiler.getTotalCompilationTime() > 0);
                System.out.println(compiler.getName());
            }
            default -> {
                // "endless": works until it gets input.
                while (System.in.available() == 0) {
                    Check.equal(2000, call(1, 1000));
                }
                System.out.println("threads " + Thread.getAllStackTraces().keySet());
            }
        }
    }
}
