package kernels;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stream pipelines that filter, map, group, flatten and sort. */
public final class Streams extends Kernel {
    private record Sale(int shop, int amount) {}

    @Override
    long round(int seed) {
        List<Sale> sales = IntStream.iterate(seed, Kernel::next).limit(1000)
            .mapToObj(state -> new Sale(state >>> 28, state >>> 8 & 1023)).toList();
        return sales.stream().collect(Collectors.groupingBy(Sale::shop, Collectors.summingInt(Sale::amount))).hashCode()
            + sales.stream().filter(sale -> sale.amount > 800).sorted(Comparator.comparingInt(Sale::amount))
                .map(Sale::shop).distinct().toList().hashCode()
            + sales.stream().flatMapToInt(sale -> IntStream.range(0, sale.shop & 3)).asLongStream().sum();
    }

    public static void main(String[] args) throws Throwable {
        new Streams().run(args);
    }
}
