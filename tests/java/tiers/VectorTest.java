// tenure-only
// not-in: stress compiled compiled-stress deoptimized interpreted keep-dead-locals
package tiers;

import static support.Check.contains;
import static support.Check.equal;

import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;
import support.Child;

public class VectorTest {
    public static void main(String[] args) {
        Check.run(VectorTest.class, args);
    }

    static void testVectorisedLoopsGiveTheInterpretersResults() throws Exception {
        String expected = Child.run("-Xint", "tiers.VectorLoops").exits(0).stdoutHas("digests").stdout;
        String log = Child.run("-Xbatch", "-XX:-Inline", "-XX:PrintIR=vectorize", "-XX:PrintIRFilter=tiers.*",
                "tiers.VectorLoops").exits(0).stdout;
        contains(expected, log);
        boolean hasVectors = Files.readString(Path.of("/proc/cpuinfo")).contains(" avx2");
        for (String method : "ints longs bytes chars doubles floats product total halves".split(" ")) {
            equal(hasVectors && !method.equals("halves"), log.contains("VectorLoops." + method + " ("), method);
        }
    }
}
