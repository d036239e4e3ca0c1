package startup;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Uses lambdas, records, streams and string concatenation once each. The scale is the number of orders. */
public final class Modern {
    record Customer(String name, int region) {}

    record Order(Customer customer, long cents) {}

    private Modern() {}

    public static void main(String[] args) {
        List<Order> orders = IntStream.range(0, Integer.parseInt(args[0]))
                .mapToObj(i -> new Order(new Customer("customer-" + i % 7, i % 3), 100L * i + 99)).toList();
        var totals = orders.stream().collect(Collectors.groupingBy(
                order -> order.customer().region(), TreeMap::new, Collectors.summingLong(Order::cents)));
        totals.forEach((region, cents) -> System.out.println("region " + region + ": " + cents / 100.0));
        System.out.println(orders.stream().map(Order::customer).distinct().count() + " customers");
        orders.stream().filter(order -> order.cents() % 3 == 0).max(Comparator.comparingLong(Order::cents))
                .ifPresent(order -> System.out.println("largest: " + order));
    }
}
