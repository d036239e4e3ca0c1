package sample;

import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.Blackhole;

/** One benchmark whose blackhole must keep an allocation, and one on two threads that allocates nothing. */
@State(Scope.Benchmark)
public class Joining {
    private final AtomicLong counter = new AtomicLong();

    @Benchmark
    public void join(Blackhole blackhole) {
        blackhole.consume("number " + counter.get());
    }

    @Benchmark
    @Threads(2)
    public long count() {
        return counter.incrementAndGet();
    }
}
