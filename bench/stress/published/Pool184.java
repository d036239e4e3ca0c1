package published;

import java.util.NoSuchElementException;
import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** POOL-184: a borrower that comes while the evictor examines the only object waits for ever. */
public final class Pool184 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = Pools.ofOne();
        pool.addObject();
        Race.run(() -> {
            try {
                pool.evict();
            } catch (NoSuchElementException anotherRace) {
                // 1.6 still has this one, when the pool empties under the evictor.
            }
        }, pool::borrowObject);
    }
}
