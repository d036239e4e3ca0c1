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
    private static final String EXPORT = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";

    public static void main(String[] args) {
        Check.run(VectorTest.class, args);
    }

    /** The C library's tunable hides features from the compiler too. */
    private static String checkResults(String main, String inlining, String hidden) throws Exception {
        String expected = Child.run("-Xint", EXPORT, main).exits(0).stdoutHas("digests").stdout;
        ProcessBuilder command = Child.command("-Xbatch", inlining, "-XX:PrintIR=vectorize", "-XX:PrintIRFilter=tiers.*",
                EXPORT, main);
        command.environment().put("GLIBC_TUNABLES", "glibc.cpu.hwcaps=" + hidden);
        String log = Child.run(command).exits(0).stdout;
        contains(expected, log);
        return log;
    }

    private static void checkLoops(String hidden, boolean hasAvx2, boolean hasAvx512) throws Exception {
        String raw = checkResults("tiers.RawLoops", "-XX:+Inline", hidden);
        for (String method : "viewed direct floats either".split(" ")) {
            equal(hasAvx2, raw.contains("RawLoops." + method + " ("), method);
        }
        String log = checkResults("tiers.VectorLoops", "-XX:-Inline", hidden);
        String methods = "ints longs bytes chars doubles floats product total widened greatest parity common signs "
                + "converted wrapped truncated copied highest lowest clamped";
        for (String method : methods.split(" ")) {
            equal(hasAvx2, log.contains("VectorLoops." + method + " ("), method);
        }
        for (String method : "halves scaled rounded bits".split(" ")) {
            equal(hasAvx512, log.contains("VectorLoops." + method + " ("), method);
        }
    }

    private static boolean has(String feature) throws Exception {
        return Files.readString(Path.of("/proc/cpuinfo")).contains(" " + feature);
    }

    static void testVectorisedLoopsGiveTheInterpretersResults() throws Exception {
        checkLoops("", has("avx2"), has("avx512_vbmi2"));
    }

    static void testSoTheyDoWithoutAvx512() throws Exception {
        checkLoops("-AVX512F", has("avx2"), false);
    }

    static void testNothingIsVectorisedWithoutAvx2() throws Exception {
        checkLoops("-AVX2", false, false);
    }
}
