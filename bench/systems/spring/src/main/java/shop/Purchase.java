package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    @Id
    @GeneratedValue
    Long id;
    String customer;
    String item;
    long cents;

    protected Purchase() {
    }

    Purchase(String customer, String item, long cents) {
        this.customer = customer;
        this.item = item;
        this.cents = cents;
    }
}
