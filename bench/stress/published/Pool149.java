package published;

import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** POOL-149: an object is invalidated just before a borrower starts to wait for its place. */
public final class Pool149 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = Pools.ofOne();
        Race.Task user = () -> pool.invalidateObject(pool.borrowObject());
        Race.run(user, user);
    }
}
