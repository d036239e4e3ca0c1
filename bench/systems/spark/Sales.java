import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes sales to Parquet, then joins, groups and ranks them. The argument is the number of rows. */
public final class Sales {
    private static void print(SparkSession spark, String name, String query) {
        for (Row row : spark.sql(query).collectAsList()) {
            System.out.println("result " + name + " " + row);
        }
    }

    public static void main(String[] args) {
        long rows = Long.parseLong(args[0]);
        String table = Path.of("sales").toAbsolutePath().toUri().toString();
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            spark.range(0, rows, 1, 8)
                    .selectExpr("pmod(hash(id), " + rows / 20 + ") customer", "pmod(hash(id, 1), 10000) cents",
                            "concat('item-', pmod(hash(id, 2), 500)) item")
                    .write().parquet(table);
            spark.read().parquet(table).createOrReplaceTempView("sales");
            spark.range(rows / 20).selectExpr("id customer", "concat('region-', id % 5) region")
                    .createOrReplaceTempView("customers");
            print(spark, "best", """
                    select region, item, total, buyers from (
                        select *, rank() over (partition by region order by total desc, item) place from (
                            select region, item, sum(cents) total, count(distinct customer) buyers
                            from sales join customers using (customer) group by region, item))
                    where place = 1 order by region""");
            print(spark, "executors", """
                    select count(distinct folder), every(vm = '%s') from (
                        select reflect('java.lang.System', 'getProperty', 'user.dir') folder,
                               reflect('java.lang.System', 'getProperty', 'java.vm.name') vm
                        from range(0, 32, 1, 32))""".formatted(System.getProperty("java.vm.name")));
        }
    }
}
