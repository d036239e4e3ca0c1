package kernels;

import support.Checksum;
import support.Report;

/** A small piece of work that is repeated. Scale: rounds. The warm time is the mean of the later half. */
abstract class Kernel {
    /** Does the work once. The result depends on all of it, and on {@code seed}, so that none can be skipped. */
    abstract long round(int seed) throws Throwable;

    final void run(String[] args) throws Throwable {
        int rounds = Integer.parseInt(args[0]);
        Checksum checksum = new Checksum();
        repeat(0, rounds / 2, checksum);
        long cpuBefore = Report.WARM ? Report.cpuNanos() : 0;
        long wallBefore = System.nanoTime();
        repeat(rounds / 2, rounds, checksum);
        if (Report.WARM) {
            Report.times(System.nanoTime() - wallBefore, Report.cpuNanos() - cpuBefore, rounds - rounds / 2);
        }
        Report.result("rounds", checksum.value());
    }

    /** The next number of a linear congruential sequence. Its high bits are the random ones. */
    static int next(int state) {
        return state * 1664525 + 1013904223;
    }

    private void repeat(int first, int end, Checksum checksum) throws Throwable {
        for (int seed = first; seed < end; seed++) {
            checksum.add(round(seed));
        }
    }
}
