import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends numbered messages, and reads each back once and in order. Arguments: the broker's address, the count. */
public final class Messages {
    private static final String TOPIC = "numbers";
    private static final int PARTITIONS = 4;

    private static String text(int number) {
        return ("message " + number + ";").repeat(6);
    }

    private static void produce(String broker, int count) throws InterruptedException {
        Map<String, Object> settings = Map.of("bootstrap.servers", broker, "acks", "all", "compression.type", "lz4",
                "max.block.ms", 600_000, "delivery.timeout.ms", 600_000, "reconnect.backoff.max.ms", 100,
                "max.in.flight.requests.per.connection", 1, "batch.size", 65_536);
        AtomicInteger acknowledged = new AtomicInteger();
        try (var producer = new KafkaProducer<>(settings, new IntegerSerializer(), new StringSerializer())) {
            for (int i = 0; i < count; i++) {
                // However quick the sending, some of it comes after the kill.
                while (i == count - count / 10 && !Files.exists(Path.of("killed"))) {
                    Thread.sleep(10);
                }
                producer.send(new ProducerRecord<>(TOPIC, i % PARTITIONS, i, text(i)), (place, failure) -> {
                    if (failure != null) {
                        failure.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    } else if (acknowledged.incrementAndGet() == count / 2) {
                        System.out.println("half are acknowledged");
                    }
                });
            }
        }
        System.out.println("result acknowledged " + acknowledged);
    }

    private static void consume(String broker, int count) {
        Map<String, Object> settings = Map.of("bootstrap.servers", broker, "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new IntegerDeserializer(), new StringDeserializer())) {
            var partitions = IntStream.range(0, PARTITIONS).mapToObj(i -> new TopicPartition(TOPIC, i)).toList();
            consumer.assign(partitions);
            long stored = consumer.endOffsets(partitions).values().stream().mapToLong(Long::longValue).sum();
            if (stored != count) {
                throw new AssertionError(stored + " messages are stored, of " + count);
            }
            int received = 0;
            while (received < count) {
                for (var message : consumer.poll(Duration.ofSeconds(1))) {
                    int expected = (int) message.offset() * PARTITIONS + message.partition();
                    if (message.key() != expected || !message.value().equals(text(expected))) {
                        throw new AssertionError("expected message " + expected + " but got " + message);
                    }
                    received++;
                }
            }
            System.out.println("result received " + received);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", args[0]))) {
            admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1))).all().get();
        }
        produce(args[0], Integer.parseInt(args[1]));
        consume(args[0], Integer.parseInt(args[1]));
    }
}
