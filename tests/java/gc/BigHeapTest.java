// tenure-only
// not-in: stress keep-dead-locals
package gc;

import support.Check;

/** References reach all of the largest heaps. The arrays are never filled, so they take addresses but little memory. */
public class BigHeapTest {
    public static void main(String[] args) {
        Check.run(BigHeapTest.class, args);
    }

    static void testTenGigabytesLiveInSixteen() throws Exception {
        GcLog.launch("-Xmx16g -XX:+VerifyAfterGC", "arrays 40").exits(0).stdoutIs("40\n");
    }

    // Past 16 GB, a reference has its top bit set.
    static void testReferencesAreUnsigned() throws Exception {
        GcLog.launch("-Xms32767m -Xmx32767m -XX:+VerifyAfterGC", "arrays 72").exits(0).stdoutIs("72\n");
    }
}
