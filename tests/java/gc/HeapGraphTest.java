// flags: -Xmx64m -Xmn4m
// stress-interval: 20000
package gc;

import static support.Check.equal;
import static support.Check.that;

import java.util.Arrays;
import java.util.SplittableRandom;
import support.Check;
import support.Threads;

/** Object graphs come through young and full collections unchanged, however their references were stored. */
public class HeapGraphTest {
    static final class Node {
        final int id;
        final byte[] body;
        Node next;
        int nextId = -1;

        Node(int id, int size) {
            this.id = id;
            body = new byte[size + 1];
            body[size] = (byte) id;
        }

        boolean isIntact() {
            return body[body.length - 1] == (byte) id && nextId == (next == null ? -1 : next.id);
        }
    }

    static Object youngInStatic;

    public static void main(String[] args) {
        Check.run(HeapGraphTest.class, args);
    }

    static void testRandomMutationByManyThreads() throws Exception {
        Threads.inParallel(3, seed -> {
            SplittableRandom random = new SplittableRandom(seed);
            Node[] nodes = new Node[3000];
            Arrays.setAll(nodes, i -> new Node(i, 0));
            for (int step = 0; step < 60_000; step++) {
                int slot = random.nextInt(nodes.length);
                Node from = nodes[random.nextInt(nodes.length)];
                that(from.isIntact() && (from.next == null || from.next.isIntact()),
                    "the node and its successor are intact");
                nodes[slot] = new Node(step, random.nextInt(step % 2000 == 0 ? 600_000 : 300));
                from.next = nodes[slot];
                from.nextId = step;
                if (step % 25_000 == 1000 * seed) {
                    System.gc();
                }
            }
        });
    }

    static void testEveryKindOfStoreIntoOldObjects() {
        Object[] large = new Object[400_000];
        Node old = new Node(0, 0);
        System.gc();
        for (int round = 0; round < 4; round++) {
            int at = round * 99_991;
            large[at] = new int[] {round};
            System.arraycopy(new Object[] {new int[] {-round}, "end"}, 0, large, at + 1023, 2);
            System.arraycopy(large, at, large, at + 5000, 2000);
            old.next = new Node(round, 0);
            youngInStatic = new long[] {round};
            Object[] copy = large.clone();
            Garbage.untilCollected();
            Garbage.untilCollected();
            for (Object[] array : new Object[][] {large, copy}) {
                equal(new int[][] {{round}, {-round}, {round}, {-round}},
                        new Object[] {array[at], array[at + 1023], array[at + 5000], array[at + 6023]});
            }
            equal(round, old.next.id);
            equal(new long[] {round}, youngInStatic);
        }
    }

    static void testVeryLongChain() {
        Object[] head = null;
        for (int i = 0; i < 500_000; i++) {
            head = new Object[] {head};
        }
        System.gc();
        int length = 0;
        for (; head != null; head = (Object[]) head[0]) {
            length++;
        }
        equal(500_000, length);
    }

    static void testReusedMemoryIsZeroed() {
        for (int size : new int[] {1, 77, 5000, 100_000, 1_000_000}) {
            long[] zeros = new long[size];
            for (int i = 0; i < Math.min(20_000, 12_000_000 / size); i++) {
                long[] array = new long[size];
                that(array[0] == 0 && array[size / 2] == 0 && array[size - 1] == 0, "a new array is zero");
                array[0] = array[size / 2] = array[size - 1] = -1;
            }
            System.gc();
            equal(zeros, new long[size]);
        }
    }
}
