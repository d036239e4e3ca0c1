package textbook;

import java.util.concurrent.atomic.AtomicReference;
import support.Race;

/** A lock-free stack reuses its nodes, so a compare-and-set succeeds on a top that left and came back. */
public final class AbaStack {
    private static final class Node {
        volatile Node next;
    }

    private final AtomicReference<Node> top = new AtomicReference<>();

    private void push(Node node) {
        do {
            node.next = top.get();
        } while (!top.compareAndSet(node.next, node));
    }

    private Node pop() {
        Node node;
        do {
            node = top.get();
        } while (node != null && !top.compareAndSet(node, node.next));
        return node;
    }

    public static void main(String[] arguments) throws Exception {
        AbaStack stack = new AbaStack();
        for (int i = 0; i < 3; i++) {
            stack.push(new Node());
        }
        Race.run(stack::pop, () -> {
            Node first = stack.pop();
            stack.pop();
            stack.push(Race.isRepaired(arguments) ? new Node() : first);
        });
        Race.check(stack.pop() != null && stack.pop() == null, "a node that was popped is back");
    }
}
