import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/**
 * Four tills take orders while a bookkeeper adds them up. Most orders die young; the ledger keeps the latest, which
 * survive collections and are promoted.
 *
 * <pre>scripts/run -Xmx64m -Xlog:gc examples/Orders.java [orders per till]</pre>
 */
public class Orders {
    static final String[] PRODUCTS = {"bread", "cheese", "coffee", "olives", "tea"};
    static final int TILLS = 4;
    static final int ORDERS_KEPT = 5_000;
    static final int BATCH = 100;

    record Order(String product, int cents, byte[] receipt) {}

    static class Ledger {
        final Map<String, Long> centsByProduct = new TreeMap<>();
        final ArrayDeque<Order> latest = new ArrayDeque<>();
        int count;

        void record(Order order) {
            count++;
            centsByProduct.merge(order.product(), (long) order.cents(), Long::sum);
            latest.add(order);
            if (latest.size() > ORDERS_KEPT) {
                latest.remove();
            }
        }
    }

    static void takeOrders(int till, int count, BlockingQueue<List<Order>> toBookkeeper) {
        Random random = new Random(till);
        try {
            for (int left = count; left > 0; left -= BATCH) {
                List<Order> batch = new ArrayList<>();
                while (batch.size() < Math.min(BATCH, left)) {
                    String product = PRODUCTS[random.nextInt(PRODUCTS.length)];
                    batch.add(new Order(product, 100 + random.nextInt(900), new byte[1024]));
                }
                toBookkeeper.put(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int ordersPerTill = args.length > 0 ? Integer.parseInt(args[0]) : 40_000;
        BlockingQueue<List<Order>> batches = new ArrayBlockingQueue<>(16);
        for (int i = 0; i < TILLS; i++) {
            int till = i;
            new Thread(() -> takeOrders(till, ordersPerTill, batches), "till-" + till).start();
        }

        Ledger ledger = new Ledger();
        while (ledger.count < TILLS * ordersPerTill) {
            batches.take().forEach(ledger::record);
        }
        System.gc();

        System.out.println(ledger.count + " orders from " + TILLS + " tills");
        ledger.centsByProduct.forEach((product, cents) -> System.out.println(product + ": " + cents + " cents"));
    }
}
