// not-in: stress keep-dead-locals
package launcher;

import static support.Check.equal;
import static support.Check.matches;

import java.io.BufferedReader;
import support.Check;
import support.Child;

/** How a VM ends: exit codes, shutdown hooks, signals and uncaught exceptions. */
public class ExitTest {
    static volatile long spins;

    public static void main(String[] args) {
        Check.run(ExitTest.class, args);
    }

    static class Ending {
        public static void main(String[] args) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            Thread main = Thread.currentThread();
            switch (args[0]) {
                case "exit" -> System.exit(Integer.parseInt(args[1]));
                case "halt" -> Runtime.getRuntime().halt(9);
                case "throw" -> throw new IllegalStateException("outer", new Error("inner"));
                case "outlive" -> start(false, () -> {
                    main.join();
                    System.out.println("after main");
                });
                case "exit-elsewhere" -> start(false, () -> System.exit(4)).join();
                case "throw-elsewhere" -> start(false, () -> { throw new Error("lost"); });
                case "daemons" -> {
                    start(true, () -> Thread.sleep(Long.MAX_VALUE));
                    start(true, () -> { for (;;) { spins++; } });
                    start(true, () -> { for (;;) { spins += new byte[10_000].hashCode(); } });
                    Thread.sleep(20);
                }
                case "fill" -> {
                    java.util.List<long[]> hoard = new java.util.ArrayList<>();
                    for (;;) {
                        hoard.add(new long[100_000]);
                    }
                }
                case "await-signal" -> {
                    System.out.println("ready");
                    Thread.sleep(60_000);
                }
                default -> System.out.println("main");
            }
        }

        static Thread start(boolean isDaemon, Check.Action action) {
            Thread thread = new Thread(() -> {
                try {
                    action.run();
                } catch (Error e) {
                    throw e;
                } catch (Throwable e) {
                    throw new AssertionError(e);
                }
            });
            thread.setDaemon(isDaemon);
            thread.start();
            return thread;
        }
    }

    static Child end(String how) throws Exception {
        return Child.run(("-Xmx32m " + Ending.class.getName() + " " + how).split(" "));
    }

    static void testExitCodesAndHooks() throws Exception {
        end("return").exits(0).stdoutIs("main\nhook\n").stderrIs("");
        end("exit 3").exits(3).stdoutIs("hook\n");
        end("exit -1").exits(255);
        end("exit-elsewhere").exits(4).stdoutIs("hook\n");
        end("halt").exits(9).stdoutIs("");
    }

    static void testOnlyDaemonsAreLeftBehind() throws Exception {
        end("outlive").exits(0).stdoutIs("after main\nhook\n");
        end("daemons").exits(0).stdoutIs("hook\n").stderrIs("");
    }

    static void testUncaughtExceptions() throws Exception {
        matches("""
                Exception in thread "main" java.lang.IllegalStateException: outer
                \tat launcher.ExitTest.Ending.main\\(ExitTest.java:\\d+\\)
                Caused by: java.lang.Error: inner
                \t... 1 more
                """, end("throw").exits(1).stdoutIs("hook\n").stderr);
        end("throw-elsewhere").exits(0).stderrHas("Exception in thread \"Thread-1\" java.lang.Error: lost\n");
        end("fill").exits(1).stderrHas("Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n");
    }

    static void testSignalsRunTheHooks() throws Exception {
        for (int signal : new int[] {1, 2, 15}) {
            // A shell leaves SIGINT ignored in its background jobs, and a VM honours what it inherits.
            ProcessBuilder command = Child.command(Ending.class.getName(), "await-signal");
            command.command().addAll(0, java.util.List.of("env", "--default-signal"));
            Process child = command.start();
            try (BufferedReader output = child.inputReader()) {
                equal("ready", output.readLine());
                equal(0, new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid()).start().waitFor());
                equal("hook", output.readLine());
                equal(128 + signal, child.waitFor());
            } finally {
                child.destroyForcibly();
            }
        }
    }
}
