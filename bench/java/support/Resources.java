package support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The files that workloads read and write. */
public final class Resources {
    /** A temporary folder that is deleted, with its contents, on closing. */
    public record Scratch(Path path) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            try (Stream<Path> files = Files.walk(path)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private Resources() {}

    public static Scratch scratch() throws IOException {
        return new Scratch(Files.createTempDirectory("workload"));
    }

    /** Reads a file of bench/inputs, or any other on the class path. */
    public static String text(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
