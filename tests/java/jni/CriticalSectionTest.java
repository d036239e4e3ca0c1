// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni -Xmx32m
// tenure-only
package jni;

import static support.Check.*;

import java.lang.ref.WeakReference;
import support.Check;
import support.Threads;

/** Collections go on while a thread stays in a critical section, where HotSpot's would wait for it. */
public final class CriticalSectionTest {
    private static volatile Object sink;

    static void testCollectionsRunAndLeaveThePinnedInPlace() throws Exception {
        String text = "wide \u20ac".repeat(2);
        char[] array = new char[text.length()];
        Thread holder = Threads.start(() -> DataTest.holdCritical(array, text));
        eventually("in the critical section", DataTest::isHolding);
        for (int i = 0; i < 2000; i++) {
            sink = new byte[64 << 10];
        }
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        System.gc();
        same(null, garbage.get());
        DataTest.letGo();
        holder.join();
        equal(text, new String(array));
    }

    public static void main(String[] args) {
        Check.run(CriticalSectionTest.class, args);
    }
}
