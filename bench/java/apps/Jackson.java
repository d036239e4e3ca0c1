package apps;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/** Jackson binds objects to JSON and back, and builds trees. Scale: documents of 50 orders. */
public final class Jackson {
    public enum Status { OPEN, PAID, SHIPPED }

    public record Line(String item, int quantity, BigDecimal price, double weight) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Invoice.class)})
    public interface Payment {}

    public record Card(long number) implements Payment {}

    public record Invoice(String address, int days) implements Payment {}

    public static final class Order {
        public Status status;
        public Payment payment;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> tags = new TreeMap<>();
        private String note;

        public String getNote() {
            return note;
        }

        public void setNote(String note) {
            this.note = note;
        }
    }

    private static final TypeReference<List<Order>> ORDERS = new TypeReference<>() {};
    /** Sorted, because the order in which reflection lists members is unspecified. */
    private static final ObjectMapper MAPPER =
        JsonMapper.builder().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY).build();

    public static void main(String[] args) throws Exception {
        Report.result("documents", Parallel.run(Integer.parseInt(args[0]), Jackson::roundTrip));
    }

    private static long roundTrip(int seed) {
        Random random = new Random(seed);
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            orders.add(order(random));
        }
        byte[] json = MAPPER.writerFor(ORDERS).writeValueAsBytes(orders);
        String pretty = MAPPER.writerFor(ORDERS).withDefaultPrettyPrinter()
            .writeValueAsString(MAPPER.readValue(json, ORDERS));
        JsonNode tree = MAPPER.readTree(pretty);
        return new Checksum().add(json).add(tree.findValues("quantity").size()).add(MAPPER.writeValueAsBytes(tree))
            .value();
    }

    private static Order order(Random random) {
        Order order = new Order();
        order.status = Status.values()[random.nextInt(3)];
        order.payment = random.nextBoolean() ? new Card(random.nextLong()) : new Invoice(Text.words(random, 4), 30);
        order.setNote(Text.words(random, 8) + " \"\u00e9\u20ac\"\n");
        for (int i = random.nextInt(6); i >= 0; i--) {
            BigDecimal price = BigDecimal.valueOf(random.nextInt(100_000), 2);
            order.lines.add(new Line(Text.word(random), random.nextInt(20), price, random.nextInt(800) / 8.0));
            order.tags.put(Text.word(random), Text.word(random));
        }
        return order;
    }
}
