// tenure-only
// not-in: stress keep-dead-locals
package gc;

import static support.Check.equal;
import static support.Check.that;

import support.Check;
import support.Child;

/** Collections are right with any number of workers, and call for them only when there is work. */
public class WorkersTest {
    static final String WORKERS_USED = "Using (\\d+) workers";

    public static void main(String[] args) {
        Check.run(WorkersTest.class, args);
    }

    static void testGraphsSurviveWithEachWorkerCount() throws Exception {
        for (int count : new int[] {1, 2, 8, 32}) {
            String workers = "-XX:ParallelGCThreads=" + count;
            Child.run(workers, "-XX:+VerifyAfterGC", "-Xmx64m", "-Xmn4m", HeapGraphTest.class.getName()).exits(0);
            GcLog log = GcLog.of(workers + " -XX:+VerifyAfterGC -Xmn48m", "tree 19");
            Check.contains("\n1048575\n", log.text());
            that(log.most(WORKERS_USED) <= count, "no more workers than allowed");
        }
    }

    static void testInternedStringsAreSweptByEachWorkerCount() throws Exception {
        for (int count : new int[] {1, 2, 8, 32}) {
            GcLog.launch("-XX:+VerifyAfterGC -XX:ParallelGCThreads=" + count, "intern 60000").exits(0).stdoutIs("30000\n");
        }
    }

    static void testLargeArraysAreZeroedBesideCollections() throws Exception {
        for (int count : new int[] {1, 2, 8, 32}) {
            GcLog.launch("-XX:+VerifyAfterGC -Xmx32m -XX:ParallelGCThreads=" + count, "buffers 24").exits(0).stdoutIs("0\n");
        }
    }

    static void testSmallCollectionsUseOneWorker() throws Exception {
        long[] used = GcLog.of("-XX:ParallelGCThreads=8 -Xmn3m", "settled-garbage 100").numbers(WORKERS_USED);
        for (int pause = used.length - 36; pause < used.length; pause++) {
            equal(1L, used[pause], "workers in pause " + pause);
        }
    }
}
