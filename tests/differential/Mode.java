package differential;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A VM with its options, which runs batches of compiled programs. */
record Mode(String name, List<String> command) {
    private static final int PATIENCE_SECONDS = 60;

    /** A program's checksums, or how its VM ended, by its name; and how many of the programs' methods were compiled. */
    record Outcome(Map<String, String> results, long compilations) {}

    /** A program that crashes or hangs the VM gets that as its result, and a new VM runs the rest. */
    Outcome run(Path classes, List<String> programs) throws IOException, InterruptedException {
        Map<String, String> results = new HashMap<>();
        long compilations = 0;
        while (results.size() < programs.size()) {
            Path resultFile = Files.createTempFile(classes, "results", ".txt");
            Path log = Files.createTempFile(classes, "output", ".txt");
            List<String> line = new ArrayList<>(command);
            line.add("-Dsmall=" + Runner.IS_SMALL);
            line.addAll(List.of("-cp", System.getProperty("java.class.path") + File.pathSeparator + classes,
                    Runner.class.getName(), resultFile.toString()));
            line.addAll(programs.subList(results.size(), programs.size()));
            Process vm = new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log.toFile()).start();
            String ending = awaitWhileItProgresses(vm, resultFile);
            Files.readAllLines(resultFile).forEach(result -> results.put(result.split(" ")[0], result));
            List<String> output = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
            compilations += output.stream().filter(text -> text.contains("Seed")).count();
            if (results.size() < programs.size()) {
                List<String> lastWords = output.subList(Math.max(0, output.size() - 8), output.size());
                results.put(programs.get(results.size()), ending + "\n        " + String.join("\n        ", lastWords));
            }
        }
        return new Outcome(results, compilations);
    }

    private static String awaitWhileItProgresses(Process vm, Path results) throws IOException, InterruptedException {
        for (long size = 0; !vm.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS); size = Files.size(results)) {
            if (Files.size(results) == size) {
                vm.destroyForcibly().waitFor();
                return "hung";
            }
        }
        return "exit code " + vm.exitValue();
    }
}
