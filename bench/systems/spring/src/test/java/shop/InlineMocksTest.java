package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockConstruction;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InlineMocksTest {
    @Test
    void finalClass() {
        Tax tax = mock(Tax.class);
        Purchases purchases = mock(Purchases.class);
        when(tax.added(100)).thenReturn(7L);
        when(purchases.findByCustomer("ann")).thenReturn(List.of(new Purchase("ann", "tea", 100)));
        assertEquals(Map.of("tea", 7L), new Orders(purchases, tax).totals("ann"));
    }

    @Test
    void staticMethod() {
        try (var statics = mockStatic(Tax.class)) {
            statics.when(Tax::percent).thenReturn(50);
            assertEquals(150, new Tax().added(100));
        }
        assertEquals(120, new Tax().added(100));
    }

    @Test
    void construction() {
        try (var made = mockConstruction(Tax.class)) {
            assertEquals(0, new Tax().added(100));
            assertEquals(1, made.constructed().size());
        }
    }

    @Test
    void classesOfTheJdk() {
        Duration duration = mock(Duration.class);
        when(duration.toDays()).thenReturn(9L);
        assertEquals(9, duration.toDays());
        List<String> list = spy(new ArrayList<>());
        list.add("tea");
        verify(list).add("tea");
    }
}
