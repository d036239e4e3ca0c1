package differential;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Programs compiled into a folder, which closing deletes. */
final class Batch implements AutoCloseable {
    final Path folder;
    /** What javac said if it refused the programs; else null. */
    final String errors;

    Batch(Path parent, Map<String, String> sourcesByName) throws IOException {
        folder = Files.createTempDirectory(parent, "batch");
        List<Path> files = new ArrayList<>();
        for (Map.Entry<String, String> source : sourcesByName.entrySet()) {
            files.add(Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue()));
        }
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager manager = javac.getStandardFileManager(null, null, null)) {
            StringWriter messages = new StringWriter();
            List<String> options = List.of("-nowarn", "-proc:none", "-d", folder.toString());
            boolean isCompiled =
                    javac.getTask(messages, manager, null, options, null, manager.getJavaFileObjectsFromPaths(files)).call();
            errors = isCompiled ? null : messages.toString();
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
