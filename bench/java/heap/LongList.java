package heap;

import support.Report;

/** One linked list, which no tracer can split, grows at the tail and dies at the head. Scale: megabytes. */
public final class LongList {
    private static final class Node {
        long value;
        Node next;
    }

    private Node head = new Node();
    private Node tail = head;

    public static void main(String[] args) {
        Report.result("values", new LongList().cycle(Integer.parseInt(args[0]) * 40_000L));
    }

    private long cycle(long length) {
        long sum = 0;
        for (long i = 0; i < length * 25; i++) {
            Node node = new Node();
            node.value = i;
            tail.next = node;
            tail = node;
            if (i >= length) {
                Node first = head;
                head = first.next;
                first.next = null;
                sum += first.value;
            }
        }
        return sum;
    }
}
