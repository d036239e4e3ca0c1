// flags: -Dstock.jdk=@TENURE_JDK@
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals sanitize
package management;

import static support.Check.contains;
import static support.Check.matches;

import support.Check;

/** jcmd's VM.native_memory, which needs jemalloc's statistics. */
public class NativeMemoryReportTest {
    public static void main(String[] args) {
        Check.run(NativeMemoryReportTest.class, args);
    }

    static void testItHasTheHeapAndTheAllocator() throws Exception {
        try (Target target = new Target(AttachTest.LISTENS, "-Xmx48m")) {
            contains("Java Heap (reserved=48MB, ", target.jcmd("VM.native_memory summary scale=MB"));
            matches("(?s).*: allocated=[1-9]\\d*KB.*", target.jcmd("VM.native_memory"));
        }
    }
}
