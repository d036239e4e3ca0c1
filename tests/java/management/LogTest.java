// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static support.Check.matches;

import support.Check;
import support.Child;

/** The logs of safepoints and of class loading. */
public class LogTest {
    /** Collects while one other thread runs Java code. */
    public static class Program {
        static volatile boolean isSpinning;

        static void spin() {
            while (true) {
                isSpinning = true;
            }
        }

        public static void main(String[] args) {
            Thread spinner = new Thread(Program::spin, "the spinner");
            spinner.setDaemon(true);
            spinner.start();
            for (int i = 0; i < 10; i++) {
                for (isSpinning = false; !isSpinning;) {
                    Thread.yield();
                }
                System.gc();
            }
        }
    }

    public static void main(String[] names) {
        Check.run(LogTest.class, names);
    }

    static void testSafepointNamesItsSlowestThreadAndAClassItsSource() throws Exception {
        String log = Child.run("-Xlog:safepoint,class+load::tags", Program.class.getName()).exits(0).stdout;
        matches("(?s).*] Safepoint \"Collection\", Time since last: \\d+ ns, Reaching safepoint: \\d+ ns, At safepoint: \\d+ ns,"
                + " Total: \\d+ ns, Slowest thread: \"the spinner\" at management.LogTest\\$Program.spin\\(LogTest.java:\\d+\\)\n.*", log);
        matches("(?s).*\\[class,load] java.lang.String source: jrt:/java.base\n.*", log);
        matches("(?s).*\\[class,load] management.LogTest\\$Program source: file:/.*", log);
    }
}
