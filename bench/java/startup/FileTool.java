package startup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes a text file, reads it back and prints its commonest words. The scale is the number of lines. */
public final class FileTool {
    private static final String LINE = "It counts the words of a file, and prints the words that it counts most.";

    private FileTool() {}

    public static void main(String[] args) throws IOException {
        Path file = Files.write(Path.of("words.txt"), Collections.nCopies(Integer.parseInt(args[0]), LINE));
        Pattern separators = Pattern.compile("\\W+");
        Map<String, Integer> counts = new HashMap<>();
        for (String line : Files.readAllLines(file)) {
            for (String word : separators.split(line.toLowerCase())) {
                counts.merge(word, 1, Integer::sum);
            }
        }
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(5).forEach(entry -> System.out.printf("%-10s %6d%n", entry.getKey(), entry.getValue()));
        System.out.println(Files.size(file) + " bytes");
        Files.delete(file);
    }
}
