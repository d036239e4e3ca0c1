package shop;

import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/customers/{customer}/orders")
public class Orders {
    public record Order(String item, long cents) {
    }

    private final Purchases purchases;
    private final Tax tax;

    Orders(Purchases purchases, Tax tax) {
        this.purchases = purchases;
        this.tax = tax;
    }

    @PostMapping
    ResponseEntity<Void> place(@PathVariable String customer, @RequestBody Order order) {
        if (order.cents() <= 0) {
            return ResponseEntity.badRequest().build();
        }
        purchases.save(new Purchase(customer, order.item(), order.cents()));
        return ResponseEntity.noContent().build();
    }

    @GetMapping
    Map<String, Long> totals(@PathVariable String customer) {
        Map<String, Long> totals = new TreeMap<>();
        purchases.findByCustomer(customer).forEach(each -> totals.merge(each.item, tax.added(each.cents), Long::sum));
        return totals;
    }
}
