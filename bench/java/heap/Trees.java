package heap;

import support.Parallel;
import support.Report;

/** Binary trees of every size die beside a forest that stays. Scale: live megabytes, roughly. */
public final class Trees {
    private record Node(Node left, Node right) {
        static Node build(int depth) {
            return depth == 0 ? new Node(null, null) : new Node(build(depth - 1), build(depth - 1));
        }

        int count() {
            return left == null ? 1 : 1 + left.count() + right.count();
        }
    }

    private static final int KEPT_DEPTH = 14;
    private static final int LARGEST_DEPTH = 16;

    public static void main(String[] args) throws Exception {
        Node[] forest = new Node[Integer.parseInt(args[0])];
        for (int i = 0; i < forest.length; i++) {
            forest[i] = Node.build(KEPT_DEPTH);
        }
        Report.result("felled", Parallel.run(forest.length * 6, job -> {
            long nodes = 0;
            for (int depth = 4; depth <= LARGEST_DEPTH; depth += 2) {
                for (int i = 0; i < 1 << (LARGEST_DEPTH - depth); i++) {
                    nodes += Node.build(depth).count();
                }
            }
            return nodes;
        }));
        Report.result("kept", Parallel.run(forest.length, i -> forest[i].count()));
    }
}
