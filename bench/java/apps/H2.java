package apps;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** Concurrent transactions on an H2 database in memory, then reports with joins. Scale: shops of 100 orders. */
public final class H2 {
    private static final String URL = "jdbc:h2:mem:shops;LOCK_TIMEOUT=600000";
    private static final int CUSTOMERS_PER_SHOP = 20;
    private static final int ORDERS_PER_SHOP = 100;
    private static final String SCHEMA = """
        CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(80), region INT, balance BIGINT);
        CREATE TABLE purchase(id INT PRIMARY KEY, customer INT REFERENCES customer, item VARCHAR(40),
                              price DECIMAL(12, 2));
        CREATE INDEX ON purchase(item)""";
    private static final String[] REPORTS = {
        "SELECT region, COUNT(*), SUM(price), MAX(item) FROM purchase p JOIN customer c ON p.customer = c.id"
            + " GROUP BY region ORDER BY region",
        "SELECT item, COUNT(*) n FROM purchase WHERE item LIKE '%or%' GROUP BY item ORDER BY n DESC, item LIMIT 50",
        "SELECT name, RANK() OVER (PARTITION BY region ORDER BY balance) FROM customer ORDER BY id"};

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(URL); Statement sql = connection.createStatement()) {
            sql.execute(SCHEMA);
            Report.result("transactions", Parallel.run(Integer.parseInt(args[0]), H2::trade));
            Report.result("reports", Parallel.run(REPORTS.length, H2::report));
        }
    }

    private static long trade(int shop) throws SQLException {
        Random random = new Random(shop);
        Checksum checksum = new Checksum();
        try (Connection connection = DriverManager.getConnection(URL)) {
            connection.setAutoCommit(false);
            for (int i = 0; i < CUSTOMERS_PER_SHOP; i++) {
                prepare(connection, "INSERT INTO customer VALUES(?, ?, ?, 0)", shop * CUSTOMERS_PER_SHOP + i,
                    Text.words(random, 2), random.nextInt(12)).execute();
            }
            connection.commit();
            for (int i = 0; i < ORDERS_PER_SHOP; i++) {
                int customer = shop * CUSTOMERS_PER_SHOP + random.nextInt(CUSTOMERS_PER_SHOP);
                int cents = random.nextInt(100_000);
                prepare(connection, "INSERT INTO purchase VALUES(?, ?, ?, ?)", shop * ORDERS_PER_SHOP + i, customer,
                    Text.word(random), java.math.BigDecimal.valueOf(cents, 2)).execute();
                prepare(connection, "UPDATE customer SET balance = balance + ? WHERE id = ?", cents, customer)
                    .execute();
                checksum.add(query(connection, "SELECT COUNT(*), SUM(price) FROM purchase WHERE customer = ?",
                    customer));
                if (random.nextInt(20) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                }
            }
        }
        return checksum.value();
    }

    private static long report(int index) throws SQLException {
        try (Connection connection = DriverManager.getConnection(URL)) {
            return query(connection, REPORTS[index]);
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private static long query(Connection connection, String sql, Object... values) throws SQLException {
        Checksum checksum = new Checksum();
        try (PreparedStatement statement = prepare(connection, sql, values);
             ResultSet rows = statement.executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    checksum.add(rows.getString(column));
                }
            }
        }
        return checksum.value();
    }
}
