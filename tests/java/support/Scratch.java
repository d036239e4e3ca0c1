package support;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Files in a temporary folder that is deleted when the test exits. */
public final class Scratch {
    private static final Path FOLDER;

    static {
        try {
            String name = "tenure-test-" + ProcessHandle.current().pid() + "-" + System.currentTimeMillis();
            FOLDER = Files.createDirectory(Path.of(System.getProperty("java.io.tmpdir"), name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(FOLDER.toFile())));
    }

    private Scratch() {}

    public static Path path(String name) {
        return FOLDER.resolve(name);
    }

    /** Writes a file and returns its absolute path. */
    public static String file(String name, byte[] content) throws IOException {
        Files.createDirectories(path(name).getParent());
        return Files.write(path(name), content).toString();
    }

    public static String file(String name, String text) throws IOException {
        return file(name, text.getBytes());
    }

    public static String jar(String name, String manifest, Map<String, byte[]> entries) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(path(name)))) {
            jar.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            jar.write(("Manifest-Version: 1.0\n" + manifest + "\n").getBytes());
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return path(name).toString();
    }

    private static void delete(File file) {
        if (file.isDirectory()) {
            for (File child : file.listFiles()) {
                delete(child);
            }
        }
        file.delete();
    }
}
