// stress-interval: 1000
package invoke;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import support.Check;

/** What javac compiles to invokedynamic: lambdas, method references and string concatenation. */
public class LambdaTest {
    interface Marker {}
    interface General { Object get(); }
    interface Specific { String get(); }
    interface Both extends General, Specific {}

    public static void main(String[] args) {
        Check.run(LambdaTest.class, args);
    }

    static Supplier<String> capture(byte b, long j, String text, double d, char c, float f, boolean z, Object none) {
        return () -> b + "\1" + j + text + d + "\2" + c + f + z + none;
    }

    static void testCapturesAndConcatenatesEveryType() {
        equal("-1\1-9223372036854775808t1.0E10\2\u4e160.5truenull",
                capture((byte) -1, Long.MIN_VALUE, "t", 1e10, '\u4e16', .5f, true, null).get());
    }

    private String own() {
        return "own";
    }

    Supplier<String> inherited() {
        return super::toString;
    }

    static void testMethodReferences() {
        LambdaTest receiver = new LambdaTest();
        Function<LambdaTest, String> unbound = LambdaTest::own;
        Supplier<List<String>> constructor = ArrayList::new;
        IntFunction<long[]> array = long[]::new;
        Function<Integer, Long> widening = Long::reverse;
        equal("own", unbound.apply(receiver));
        equal(receiver.toString(), receiver.inherited().get());
        same(ArrayList.class, constructor.get().getClass());
        equal(new long[3], array.apply(3));
        equal(Long.MIN_VALUE, widening.apply(1));
    }

    static void testMarkersAndBridges() {
        Both both = (Both & Marker) () -> "text";
        that(both instanceof Marker && both.getClass().isHidden(), "a hidden class with the marker");
        equal("text", ((General) both).get());
        equal("text", ((Specific) both).get());
    }

    static void testParallelStream() {
        equal(Map.of(0, 2_499_950_000L, 1, 2_500_000_000L), IntStream.range(0, 100_000).parallel().boxed()
                .collect(Collectors.groupingBy(n -> n % 2, Collectors.summingLong(n -> n))));
    }
}
