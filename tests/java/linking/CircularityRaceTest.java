// tenure-only
package linking;

import static support.Check.throwsExactly;

import java.util.concurrent.CountDownLatch;
import support.Check;
import support.ClassBuilder;
import support.Threads;

/** Two threads that enter a circular hierarchy from opposite ends get errors, not a deadlock on the loader's locks. */
public class CircularityRaceTest {
    public static void main(String[] args) {
        Check.run(CircularityRaceTest.class, args);
    }

    static final class Meeting extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        private final CountDownLatch bothLocked = new CountDownLatch(2);

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] classFile = new ClassBuilder(name.equals("A") ? "class A extends B" : "class B extends A").bytes();
            bothLocked.countDown();
            try {
                bothLocked.await();
            } catch (InterruptedException e) {
                throw new ClassNotFoundException(name, e);
            }
            return defineClass(name, classFile, 0, classFile.length);
        }
    }

    static void testBothThreadsFail() throws Exception {
        Meeting loader = new Meeting();
        Threads.inParallel(2, thread -> throwsExactly(ClassCircularityError.class, () -> loader.loadClass(thread == 0 ? "A" : "B")));
    }
}
