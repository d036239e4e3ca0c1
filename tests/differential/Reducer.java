package differential;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Deletes statements and blocks from a program for as long as two modes still disagree on it. */
record Reducer(Path folder, String name, Mode reference, Mode suspect) {
    String reduce(String source) throws IOException, InterruptedException {
        List<String> lines = source.lines().toList();
        for (int before = Integer.MAX_VALUE; lines.size() < before; ) {
            before = lines.size();
            // From the last member backwards, and outer blocks first: uses go before what they use.
            for (int depth = 1; depth < 10; depth++) {
                for (int first = lines.size() - 1; first >= 0; first--) {
                    if (depthOf(lines.get(first)) == depth && !lines.get(first).strip().startsWith("}")) {
                        List<String> shorter = without(lines, first);
                        lines = stillDiffers(shorter) ? shorter : lines;
                    }
                }
            }
        }
        return String.join("\n", lines) + "\n";
    }

    private static int depthOf(String line) {
        return (line.length() - line.stripLeading().length()) / 4;
    }

    private static List<String> without(List<String> lines, int first) {
        int last = first;
        if (lines.get(first).endsWith("{")) {
            do {
                last++;
            } while (depthOf(lines.get(last)) > depthOf(lines.get(first)));
        }
        List<String> rest = new ArrayList<>(lines);
        rest.subList(first, last + 1).clear();
        return rest;
    }

    private boolean stillDiffers(List<String> lines) throws IOException, InterruptedException {
        try (Batch batch = new Batch(folder, Map.of(name, String.join("\n", lines)))) {
            if (batch.errors != null) {
                return false;
            }
            String expected = reference.run(batch.folder, List.of(name)).results().get(name);
            return expected.startsWith(name)
                    && !expected.equals(suspect.run(batch.folder, List.of(name)).results().get(name));
        }
    }
}
