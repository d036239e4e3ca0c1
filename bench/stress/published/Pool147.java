package published;

import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** POOL-147: an object is returned just before a borrower starts to wait for it. */
public final class Pool147 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = Pools.ofOne();
        Race.Task user = () -> pool.returnObject(pool.borrowObject());
        Race.run(user, user);
    }
}
