import java.util.ArrayList;
import java.util.List;

/**
 * Builds live data of one shape, collects it fully five times, allocates 1 GB of garbage beside it, and counts it.
 * Run it with -Xlog:gc and one of: forest MEGABYTES, list MILLIONS, interned MILLIONS.
 */
public final class LiveData {
    /** 16 bytes on Tenure, so a tree of depth 15 is one megabyte. */
    private record Node(Node left, Node right) {
        static Node tree(int depth) {
            return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
        }

        long count() {
            long count = 0;
            for (Node node = this; node != null; node = node.right) {
                count += 1 + (node.left == null ? 0 : node.left.count());
            }
            return count;
        }
    }

    static volatile Object sink;

    private static Object build(String shape, int number) {
        Node head = null;
        switch (shape) {
            case "forest":
                return Node.tree(15);
            case "list":
                for (int i = 0; i < number * 1_000_000; i++) {
                    head = new Node(null, head);
                }
                return head;
            default:
                return Integer.toString(number).intern();
        }
    }

    public static void main(String[] args) {
        String shape = args[0];
        int size = Integer.parseInt(args[1]);
        int parts = shape.equals("forest") ? size : shape.equals("list") ? 1 : size * 1_000_000;
        List<Object> data = new ArrayList<>();
        for (int i = 0; i < parts; i++) {
            data.add(build(shape, parts == 1 ? size : i));
        }
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        for (int i = 0; i < 1 << 20; i++) {
            sink = new byte[1008];
        }
        System.out.println(data.stream().mapToLong(part -> part instanceof Node node ? node.count() : 1).sum());
    }
}
