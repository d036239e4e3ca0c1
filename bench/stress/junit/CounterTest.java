package junit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import support.Race;

/** An ordinary JUnit 5 test with a lost update, which {@code -Drepaired=true} mends. */
class CounterTest {
    private int count;

    private void increment() {
        count++;
    }

    private synchronized void incrementSafely() {
        count++;
    }

    @Test
    void countsBothIncrements() throws Exception {
        Race.Task task = Boolean.getBoolean("repaired") ? this::incrementSafely : this::increment;
        Race.run(task, task);
        assertEquals(2, count);
    }
}
