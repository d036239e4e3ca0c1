import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What -Xshare:dump runs. The JDK classes that it loads and the methods that it calls go in the boot snapshot, in that
 * order, so the steps that most programs take come first. No result of it is kept.
 */
public final class Training {
    private static final PrintStream OUT = new PrintStream(OutputStream.nullOutputStream(), true);
    private static final String SOURCE = """
        import java.util.*;
        import java.util.function.Supplier;

        /** A sample. */
        public class Sample<T extends Comparable<T>> implements Supplier<List<T>> {
            enum Kind { ONE, TWO }
            record Pair(String name, int size) {}
            private static final long LIMIT = 1L << 40;
            private final List<T> items = new ArrayList<>();

            @Override public List<T> get() { return items; }

            public static void main(String[] args) throws Exception {
                for (String arg : Arrays.asList(args)) System.out.printf("%s%n", arg);
                var sizes = new HashMap<String, Integer>();
                for (String arg : args) sizes.merge(arg, arg.length(), Integer::sum);
                int[] numbers = {1, 2, 3};
                for (int i = 0; i < numbers.length && i < LIMIT; i++) numbers[i] += i > 1 ? -i : (int) 2.5;
                Runnable task = new Runnable() { public void run() { while (sizes.isEmpty()) break; } };
                try (var in = new java.io.StringReader("text")) {
                    Object pair = new Pair("a" + in.read(), switch (Kind.ONE) { case ONE -> 1; default -> 2; });
                    if (pair instanceof Pair p) sizes.forEach((key, size) -> System.out.println(key + p.size()));
                } catch (IllegalStateException e) {
                    throw new RuntimeException(e);
                } finally {
                    task.run();
                }
            }
        }
        """;

    private record Word(String text, int count, long position, double weight) {}

    private enum Size { SHORT, LONG }

    private Training() {}

    public static void main(String[] args) throws Throwable {
        Path home = Path.of(System.getProperty("java.home"));
        OUT.println(home);
        useCollections();
        useLambdas();
        useText();
        readFiles(home);
        Path folder = Files.createTempDirectory("tenure-training");
        try {
            Path source = writeFiles(folder);
            useNumbers(source);
            ToolProvider.findFirst("javac").ifPresent(
                    javac -> javac.run(OUT, OUT, "-cp", folder.toString(), source.toString()));
            loadFromFolder(folder);
        } finally {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
        useThreads();
        useReflection();
        useMethodHandles();
        useServices();
        loadListedClasses(home.resolve("lib/classlist"));
    }

    private static void loadFromFolder(Path folder) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            OUT.println(Class.forName(loader.getUnnamedModule(), "Sample"));
        }
    }

    private static void useCollections() {
        List<String> words = new ArrayList<>(Arrays.asList("one two three two".split(" ")));
        words.sort(null);
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new TreeMap<>(),
                                                                       new LinkedHashMap<>(Map.of("four", 4)))) {
            for (String word : words) {
                map.put(word.toUpperCase(), map.getOrDefault(word, Integer.parseInt("0")) + 1);
            }
            map.merge("FIVE", 1, Integer::sum);
            map.computeIfAbsent("SIX", String::length);
            map.entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                    .forEach(OUT::println);
            OUT.println(map);
        }
        OUT.println(List.of(words, Set.copyOf(words), String.join(",", words), Size.valueOf("LONG")));
    }

    private static void useLambdas() {
        Supplier<List<Word>> supplier = () -> IntStream.range(0, 9)
                .mapToObj(i -> new Word("word" + i % 4, i % 3, i, i / 2.0)).collect(Collectors.toList());
        List<Word> words = supplier.get();
        words.sort(Comparator.comparing(Word::text).thenComparingInt(Word::count).reversed());
        words.forEach(word -> OUT.println(word + " " + word.hashCode() + ':' + word.equals(words.get(0))));
        OUT.println(words.stream().filter(word -> word.count() > 0).map(Word::text).distinct().sorted().limit(3)
                            .collect(Collectors.joining(", ")));
        OUT.println(words.stream().collect(Collectors.groupingBy(Word::count, Collectors.counting())));
        OUT.println(words.stream().collect(Collectors.toMap(Word::text, Word::count, Integer::sum)));
        OUT.println(words.stream().flatMap(word -> Stream.of(word.text())).collect(Collectors.toSet()));
        OUT.println(words.stream().mapToInt(Word::count).sum() + words.stream().mapToLong(Word::position).sum());
        OUT.println(words.stream().mapToDouble(Word::weight).average().orElse(0));
        OUT.println(words.stream().max(Comparator.comparingLong(Word::position)).map(Word::text).orElseThrow());
        OUT.println(words.stream().anyMatch(word -> word.count() > 1) ? words.stream().toList() : Optional.empty());
    }

    private static void useText() {
        OUT.println(Pattern.compile("^(\\w+)\\s*[=:]\\s*(\\d{1,3}|[a-z]+?)$").matcher("key = 12").replaceAll("$2"));
        OUT.println(Arrays.toString(" some, words ".strip().toLowerCase().split("\\W+")));
        OUT.printf("%s %-8s %5d %x%n", "a", "b", 1, 2L);
    }

    private static void readFiles(Path home) throws IOException {
        Path file = home.resolve("release");
        OUT.println(Files.readAllLines(file).size() + Files.readString(file).lines().count() + Files.size(file));
        try (Stream<String> lines = Files.lines(file); Stream<Path> paths = Files.list(home);
             BufferedReader reader = new BufferedReader(new FileReader(file.toFile()))) {
            OUT.println(lines.count() + paths.filter(Files::isRegularFile).count());
            OUT.println(reader.readLine());
            new Properties().load(reader);
        }
    }

    private static Path writeFiles(Path folder) throws IOException {
        Path notes = Files.createDirectories(folder.resolve("notes")).resolve("first");
        try (PrintWriter writer = new PrintWriter(new FileOutputStream(notes.toFile()))) {
            writer.println(SOURCE);
        }
        Files.delete(Files.write(Files.move(notes, notes.resolveSibling("second")), SOURCE.lines().toList()));
        return Files.writeString(folder.resolve("Sample.java"), SOURCE);
    }

    private static void useNumbers(Path file) throws IOException {
        OUT.println(String.format("%,d %.2f", 1000, 0.5));
        try (Scanner scanner = new Scanner(file)) {
            OUT.println(scanner.hasNextInt() ? scanner.next() : scanner.nextLine());
        }
    }

    private static void useThreads() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        OUT.println(pool.submit(() -> 1).get());
        OUT.println(CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).join());
        pool.shutdown();
        OUT.println(pool.awaitTermination(1, TimeUnit.MINUTES));
    }

    private static void useReflection() throws ReflectiveOperationException {
        Object proxy = Proxy.newProxyInstance(Training.class.getClassLoader(), new Class<?>[] {Runnable.class},
                                              (self, method, arguments) -> null);
        Runnable.class.getMethod("run").invoke(proxy);
        OUT.println(Arrays.toString(Runnable.class.getAnnotations()) + ArrayList.class.getGenericSuperclass());
        OUT.println(Word.class.getDeclaredField("text").getType().getConstructor().newInstance());
        new IllegalStateException(new IOException()).printStackTrace(OUT);
    }

    /** The VM leaves a lambda with a marker interface to the library. */
    private static void useMethodHandles() throws Throwable {
        int count = SOURCE.length();
        ((Runnable & Cloneable) () -> OUT.println(count)).run();
        MethodType type = MethodType.methodType(String.class, int.class);
        MethodHandle repeat = MethodHandles.lookup().findVirtual(String.class, "repeat", type).bindTo("a");
        OUT.println(MethodHandles.dropArguments(repeat, 1, long.class).invokeWithArguments(1, 2L));
        OUT.println(StringConcatFactory.makeConcatWithConstants(MethodHandles.lookup(), "join", type, "a\1b")
                            .dynamicInvoker().invoke(count));
    }

    private static void useServices() throws Exception {
        OUT.println(ZonedDateTime.now().plus(Duration.ofHours(1))
                .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")));
        OUT.println(new BigDecimal("1.25").multiply(BigDecimal.TEN) + " " + UUID.randomUUID());
        OUT.println(MessageDigest.getInstance("SHA-256").digest(SOURCE.getBytes(StandardCharsets.UTF_8)).length);
        OUT.println(URI.create("file:/a/b").resolve("c").toURL());
        Logger logger = Logger.getAnonymousLogger();
        logger.setUseParentHandlers(false);
        logger.addHandler(new StreamHandler(OUT, new SimpleFormatter()));
        logger.info("trained");
    }

    /** The JDK lists the classes that programs tend to load. Its other lines start with # or @. */
    private static void loadListedClasses(Path list) throws IOException {
        for (String line : Files.exists(list) ? Files.readAllLines(list) : List.<String>of()) {
            try {
                Class.forName(line.replace('/', '.'), false, null);
            } catch (ClassNotFoundException e) {
                OUT.println(line);
            }
        }
    }
}
