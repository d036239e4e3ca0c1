package published;

import org.apache.commons.pool.BaseKeyedPoolableObjectFactory;
import org.apache.commons.pool.impl.GenericKeyedObjectPool;
import support.Race;

/** POOL-146: a thread that waits for an exhausted key holds up borrowers of other keys. */
public final class Pool146 {
    public static void main(String[] arguments) throws Exception {
        GenericKeyedObjectPool pool = new GenericKeyedObjectPool(new BaseKeyedPoolableObjectFactory() {
            @Override
            public Object makeObject(Object key) {
                return new Object();
            }
        }, 1, GenericKeyedObjectPool.WHEN_EXHAUSTED_BLOCK, -1);
        Object first = pool.borrowObject("a");
        Race.run(() -> {
            pool.borrowObject("b");
            pool.returnObject("a", first);
        }, () -> pool.borrowObject("a"));
    }
}
