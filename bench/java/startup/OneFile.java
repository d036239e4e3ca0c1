package startup;

import java.io.File;
import java.io.FileWriter;
import java.io.IOException;
import java.io.Writer;
import support.Report;

/** Runs javac on one small file. It has no scale. */
public final class OneFile {
    private static final String SOURCE = """
        import java.util.List;

        public class Greeter {
            public static void main(String[] args) {
                for (String name : List.of(args)) {
                    System.out.println("Hello, " + name);
                }
            }
        }
        """;

    private OneFile() {}

    public static void main(String[] args) throws IOException {
        try (Writer writer = new FileWriter("Greeter.java")) {
            writer.write(SOURCE);
        }
        Report.result("status", com.sun.tools.javac.Main.compile(new String[] {"-cp", ".", "Greeter.java"}));
        Report.libraryResult("bytes", new File("Greeter.class").length());
    }
}
