// tenure-only
// not-in: stress keep-dead-locals sanitize
package gc;

import static gc.GcLog.launch;
import static support.Check.that;

import support.Check;

/** Resident memory after a burst. ASan would keep its shadow of the heap. */
public class IdleTest {
    public static void main(String[] args) {
        Check.run(IdleTest.class, args);
    }

    static void testDeadDirectBuffersDoNotPileUp() throws Exception {
        String megabytes = launch("-Xmx1g", "direct 300").exits(0).stdout.trim();
        that(Long.parseLong(megabytes) < 64, megabytes);
    }

    static void testIdleProcessGivesMemoryBack() throws Exception {
        String[] megabytes = launch("-Xmx512m -XX:IdleGCDelayMillis=50", "burst 150").exits(0).stderrIs("").stdout
                .trim().split(" ");
        that(Long.parseLong(megabytes[0]) > 130 && Long.parseLong(megabytes[1]) < 32, String.join(" to ", megabytes));
    }
}
