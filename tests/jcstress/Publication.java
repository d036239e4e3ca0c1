package memory;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** What a thread sees of an object that it gets through a race. -1 is no object yet. */
public class Publication {
    /** Final fields are set (JLS 17.5), and so is what they point to. */
    @JCStressTest
    @Outcome(id = {"-1", "7"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class FinalFields {
        record Pair(int number, int[] numbers) {}
        
        int seed = 3;
        Pair shared;

        @Actor
        public void first() {
            shared = new Pair(seed, new int[] {seed + 1});
        }

        @Actor
        public void second(I_Result r) {
            Pair seen = shared;
            r.r1 = seen == null ? -1 : seen.number + seen.numbers[0];
        }
    }

    /** An array has its class and its length, and never shows what the memory held before. */
    @JCStressTest
    @Outcome(id = {"-1", "20"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Array {
        int length = 20;
        Object shared;

        @Actor
        public void first() {
            shared = new int[length];
        }

        @Actor
        public void second(I_Result r) {
            r.r1 = shared instanceof int[] seen ? seen.length + seen[19] : -1;
        }
    }

    /** A string that the VM's own code has built is whole. */
    @JCStressTest
    @Outcome(id = {"-1", "55"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Text {
        int number = 7;
        String shared;

        @Actor
        public void first() {
            shared = new StringBuilder("number ").append(number).toString();
        }

        @Actor
        public void second(I_Result r) {
            String seen = shared;
            r.r1 = seen == null ? -1 : seen.charAt(7);
        }
    }

    /** A plain field is read once, so the test for null covers the use. */
    @JCStressTest
    @Outcome(id = {"-1", "1"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SingleRead {
        int[] shared = {1};

        @Actor
        public void first() {
            shared = null;
        }

        @Actor
        public void second(I_Result r) {
            int[] seen = shared;
            r.r1 = seen == null ? -1 : seen[0];
        }
    }
}
