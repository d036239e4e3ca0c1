package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
class ShopTest {
    private static final String ORDERS = "/customers/bob/orders";

    @Autowired
    TestRestTemplate client;
    @MockitoSpyBean
    Tax tax;

    @Test
    void ordersAreStoredAndSummed() {
        client.postForEntity(ORDERS, new Orders.Order("tea", 100), Void.class);
        client.postForEntity(ORDERS, new Orders.Order("tea", 200), Void.class);
        assertEquals("{\"tea\":360}", client.getForObject(ORDERS, String.class));
        verify(tax).added(200);
    }
}
