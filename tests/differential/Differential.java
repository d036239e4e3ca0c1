package differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Compares Tenure's modes with the JVM that runs this class, on random programs. Exits with 1 if any differs. */
public final class Differential {
    private static final String USAGE = """
            usage: compare [--first SEED] [--count N] [--jobs N] [--mode 'VM OPTIONS']... [--small] [--reduce]
              --first   the first seed (1)
              --count   how many programs (200)
              --jobs    how many VMs run at once (one for each processor)
              --mode    Tenure's options, in place of the interpreted, tiered and -Xcomp modes
              --small   shorter programs, which take a fifth of the time; without -Xcomp
              --reduce  also keep a shortened copy of each program that differs""";
    /** The tiered mode reaches the full budget early, so that most rare paths are still to come. */
    private static final List<String> DEFAULT_MODES =
            List.of("-Xint", "-Xbatch -XX:FullCompileThreshold=2000 -XX:OsrCompileThreshold=2000", "-Xcomp");
    private static final List<String> SMALL_MODES = List.of("-Xint",
            "-Xbatch -XX:QuickCompileThreshold=100 -XX:FullCompileThreshold=300 -XX:QuickCompileLoopThreshold=500"
            + " -XX:OsrCompileThreshold=500");

    private final Path folder = Path.of(System.getProperty("differential.folder"));
    private final Mode hotSpot = new Mode("HotSpot", List.of(Path.of(System.getProperty("java.home"), "bin", "java")
            .toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-OmitStackTraceInFastThrow"));
    private final List<Mode> modes = new ArrayList<>();
    private final Map<Mode, Long> compilations = new ConcurrentHashMap<>();
    private long first = 1;
    private int count = 200, jobs = Runtime.getRuntime().availableProcessors();
    private boolean reduces;

    private Differential(String[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            switch (arguments[i]) {
                case "--first" -> first = Long.parseLong(arguments[++i]);
                case "--count" -> count = Integer.parseInt(arguments[++i]);
                case "--jobs" -> jobs = Integer.parseInt(arguments[++i]);
                case "--mode" -> addMode(arguments[++i]);
                case "--small" -> System.setProperty("small", "true");
                case "--reduce" -> reduces = true;
                default -> throw new IllegalArgumentException("unknown option " + arguments[i]);
            }
        }
        if (first < 0 || count < 1 || jobs < 1) {
            throw new IllegalArgumentException("seeds start at 0, and counts at 1");
        }
        if (modes.isEmpty()) {
            (Runner.IS_SMALL ? SMALL_MODES : DEFAULT_MODES).forEach(this::addMode);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Differential differential;
        try {
            differential = new Differential(arguments);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            String cause = e instanceof IllegalArgumentException ? e.getMessage() : "the last option needs a value";
            System.err.println(cause + "\n" + USAGE);
            System.exit(2);
            return;
        }
        System.exit(differential.compareAll() ? 0 : 1);
    }

    /** The small young generation makes collections frequent. */
    private void addMode(String options) {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("differential.vm"), "-Xmn2m", "-XX:+PrintCompilation"));
        command.addAll(List.of(options.strip().split(" +")));
        modes.add(new Mode(options, command));
    }

    private boolean compareAll() throws IOException, InterruptedException, ExecutionException {
        Files.createDirectories(folder);
        List<Callable<Integer>> batches = new ArrayList<>();
        int batchSize = Runner.IS_SMALL ? 250 : 50;
        for (int done = 0; done < count; done += batchSize) {
            long start = first + done, end = first + Math.min(count, done + batchSize);
            batches.add(() -> compareBatch(start, end));
        }
        ExecutorService pool = Executors.newFixedThreadPool(jobs);
        List<Future<Integer>> finished = pool.invokeAll(batches);
        pool.shutdown();
        int differing = 0;
        for (Future<Integer> batch : finished) {
            differing += batch.get();
        }
        boolean modesActed = true;
        for (Mode mode : modes) {
            boolean acted = compilations.get(mode) > 0 != mode.command().contains("-Xint");
            System.out.printf("%s: %d compilations%s%n", mode.name(), compilations.get(mode), acted ? "" : ": wrong");
            modesActed &= acted;
        }
        System.out.printf("%d of %d programs differ, from seed %d%n", differing, count, first);
        return differing == 0 && modesActed;
    }

    /** Returns how many programs differ. */
    private int compareBatch(long start, long end) throws IOException, InterruptedException {
        Map<String, String> sources = new LinkedHashMap<>();
        for (long seed = start; seed < end; seed++) {
            sources.put(Generator.className(seed), Generator.generate(seed));
        }
        List<String> names = List.copyOf(sources.keySet());
        Map<String, Mode> suspects = new LinkedHashMap<>();
        try (Batch batch = new Batch(folder, sources)) {
            if (batch.errors != null) {
                throw new IllegalStateException("javac refused a generated program:\n" + batch.errors);
            }
            Map<String, String> expected = hotSpot.run(batch.folder, names).results();
            for (Mode mode : modes) {
                Mode.Outcome outcome = mode.run(batch.folder, names);
                compilations.merge(mode, outcome.compilations(), Long::sum);
                for (String name : names) {
                    if (!expected.get(name).startsWith(name) || !expected.get(name).equals(outcome.results().get(name))) {
                        suspects.putIfAbsent(name, mode);
                        System.out.printf("%s differs: %s%n    HotSpot: %s%n    %s: %s%n", name,
                                Files.writeString(folder.resolve(name + ".java"), sources.get(name)),
                                expected.get(name), mode.name(), outcome.results().get(name));
                    }
                }
            }
        }
        for (String name : reduces ? suspects.keySet() : List.<String>of()) {
            String reduced = new Reducer(folder, name, hotSpot, suspects.get(name)).reduce(sources.get(name));
            Path copy = Files.createDirectories(folder.resolve("reduced")).resolve(name + ".java");
            System.out.printf("%s reduced: %s%n", name, Files.writeString(copy, reduced));
        }
        return suspects.size();
    }
}
