package launcher;

import java.util.Arrays;

/** The child of the launcher tests. Its first argument says what to do; it needs no other class file. */
public final class Program {
    private Program() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "echo" -> System.out.println(Arrays.toString(args));
            case "properties" -> {
                for (int i = 1; i < args.length; i++) {
                    System.out.println(System.getProperty(args[i]));
                }
            }
            case "assertions" -> System.out.println(Program.class.desiredAssertionStatus() + " "
                    + String.class.desiredAssertionStatus());
            case "open" -> System.out.println(String.class.getDeclaredField("value").trySetAccessible());
            case "exported" -> System.out.println(Object.class.getModule()
                    .isExported("sun.nio.ch", Program.class.getModule()));
            case "has-module" -> System.out.println(ModuleLayer.boot().findModule(args[1]).isPresent());
            case "load" -> System.out.println(Class.forName(args[1]).getModule().getName() + " "
                    + Class.forName(args[1]).getClassLoader());
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory() + "\n"
                    + Runtime.getRuntime().totalMemory());
            case "collect" -> {
                byte[][] recent = new byte[16][];
                for (int i = 0; i < 50_000; i++) {
                    recent[i % recent.length] = new byte[2000];
                }
                System.gc();
            }
            case "exhaust" -> System.out.println(new long[1 << 28].length);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
