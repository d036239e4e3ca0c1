package published;

import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/** Pools of plain objects that block when their one object is out. */
public final class Pools {
    private Pools() {}

    static GenericObjectPool ofOne() {
        return new GenericObjectPool(new BasePoolableObjectFactory() {
            @Override
            public Object makeObject() {
                return new Object();
            }
        }, 1, GenericObjectPool.WHEN_EXHAUSTED_BLOCK, -1);
    }
}
