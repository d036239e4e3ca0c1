package apps;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import support.Checksum;
import support.Report;

/** The JDK's compiler on the sources of Commons Lang. Scale: source files, starting over after the last one. */
public final class Javac {
    private static final List<String> OPTIONS = List.of("-proc:none", "-implicit:none", "-nowarn", "-g");

    private static final class MemoryOutput extends ForwardingJavaFileManager<JavaFileManager> {
        final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

        MemoryOutput(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                }
            };
        }
    }

    public static void main(String[] args) throws IOException {
        Path sourceJar = Path.of(System.getProperty("jar.commons-lang3-sources"));
        Checksum names = new Checksum();
        Checksum bytes = new Checksum();
        try (FileSystem jar = FileSystems.newFileSystem(sourceJar); Stream<Path> files = Files.walk(jar.getPath("/"))) {
            List<Path> sources = new ArrayList<>(files.filter(file -> file.toString().endsWith(".java")).toList());
            // In a fixed but mixed order, so that a small scale takes a fair sample.
            Collections.sort(sources);
            Collections.shuffle(sources, new Random(2));
            for (int left = Integer.parseInt(args[0]); left > 0; left -= sources.size()) {
                compile(sources.subList(0, Math.min(left, sources.size()))).forEach((name, classFile) -> {
                    names.add(name);
                    bytes.add(classFile.toByteArray());
                });
            }
        }
        Report.libraryResult("class-names", names.value());
        Report.libraryResult("class-files", bytes.value());
    }

    /** Classes outside {@code sources} come from the library's binary jar, which is on the class path. */
    private static Map<String, ByteArrayOutputStream> compile(List<Path> sources) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        StandardJavaFileManager files = compiler.getStandardFileManager(problems, null, StandardCharsets.ISO_8859_1);
        try (MemoryOutput output = new MemoryOutput(files)) {
            Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromPaths(sources);
            if (!compiler.getTask(null, output, problems, OPTIONS, null, units).call()) {
                throw new IllegalStateException(problems.getDiagnostics().toString());
            }
            return output.classes;
        }
    }
}
