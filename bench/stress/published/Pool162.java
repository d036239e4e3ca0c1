package published;

import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** POOL-162: a borrower that is interrupted while it waits takes the pool's capacity with it. */
public final class Pool162 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = Pools.ofOne();
        Object held = pool.borrowObject();
        Thread borrower = Race.start(() -> {
            try {
                pool.returnObject(pool.borrowObject());
            } catch (InterruptedException expected) {
                // It gives up.
            }
        });
        borrower.interrupt();
        pool.returnObject(held);
        borrower.join();
        pool.borrowObject();
    }
}
