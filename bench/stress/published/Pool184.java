package published;

import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** POOL-184: a borrower that comes while the evictor examines the only object waits for ever. */
public final class Pool184 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = Pools.ofOne();
        pool.addObject();
        Race.run(pool::evict, pool::borrowObject);
    }
}
