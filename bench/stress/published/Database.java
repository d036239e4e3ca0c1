package published;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;

/** JDBC objects that accept every call and do nothing. */
public final class Database {
    private Database() {}

    static Connection connect() {
        return stub(Connection.class);
    }

    private static <T> T stub(Class<T> type) {
        ClassLoader loader = Database.class.getClassLoader();
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, (self, method, arguments) -> {
            Class<?> result = method.getReturnType();
            if (result == boolean.class) {
                return method.getName().equals("equals") ? self == arguments[0] : !method.getName().startsWith("is");
            }
            if (result == int.class) {
                return 0;
            }
            return Statement.class.isAssignableFrom(result) || result == ResultSet.class ? stub(result) : null;
        }));
    }
}
