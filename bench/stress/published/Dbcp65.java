package published;

import org.apache.commons.dbcp.PoolingConnection;
import org.apache.commons.pool.impl.GenericKeyedObjectPool;
import support.Race;

/** DBCP-65: prepareStatement locks the connection and then the statement pool; the evictor does the reverse. */
public final class Dbcp65 {
    public static void main(String[] arguments) throws Exception {
        GenericKeyedObjectPool statements = new GenericKeyedObjectPool(null);
        statements.setTestWhileIdle(true);
        PoolingConnection connection = new PoolingConnection(Database.connect(), statements);
        statements.setFactory(connection);
        connection.prepareStatement("select 1").close();
        Race.run(() -> connection.prepareStatement("select 2"), statements::evict);
    }
}
