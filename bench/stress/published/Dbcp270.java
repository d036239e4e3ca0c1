package published;

import java.sql.Connection;
import org.apache.commons.dbcp.PoolableConnectionFactory;
import org.apache.commons.pool.impl.GenericObjectPool;
import support.Race;

/** DBCP-270: close locks the connection and then the pool; the evictor, validating it, does the reverse. */
public final class Dbcp270 {
    public static void main(String[] arguments) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(null);
        pool.setTestWhileIdle(true);
        pool.setTestOnBorrow(true);
        new PoolableConnectionFactory(Database::connect, pool, null, "select 1", false, true);
        Connection connection = (Connection) pool.borrowObject();
        Race.run(connection::close, pool::evict);
    }
}
