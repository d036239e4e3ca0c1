package kernels;

/** Evaluates an expression tree through virtual calls with five receivers. */
public final class VirtualCalls extends Kernel {
    private abstract static class Node {
        abstract int evaluate(int x);
    }

    private static final class Variable extends Node {
        @Override
        int evaluate(int x) {
            return x;
        }
    }

    private static final class Constant extends Node {
        int value;

        @Override
        int evaluate(int x) {
            return value;
        }
    }

    private abstract static class Binary extends Node {
        Node left;
        Node right;
    }

    private static final class Sum extends Binary {
        @Override
        int evaluate(int x) {
            return left.evaluate(x) + right.evaluate(x);
        }
    }

    private static final class Product extends Binary {
        @Override
        int evaluate(int x) {
            return left.evaluate(x) * right.evaluate(x);
        }
    }

    private static final class Difference extends Binary {
        @Override
        int evaluate(int x) {
            return left.evaluate(x) - right.evaluate(x);
        }
    }

    private int state = 1;
    private final Node tree = build(7);

    private Node build(int depth) {
        state = next(state);
        int choice = (state >>> 16) % 6;
        if (depth == 0) {
            Constant constant = new Constant();
            constant.value = state;
            return choice < 3 ? constant : new Variable();
        }
        Binary node = choice < 3 ? new Sum() : choice < 5 ? new Difference() : new Product();
        node.left = build(depth - 1);
        node.right = build(depth - 1);
        return node;
    }

    @Override
    long round(int seed) {
        long sum = 0;
        for (int x = seed; x < seed + 400; x++) {
            sum += tree.evaluate(x);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new VirtualCalls().run(args);
    }
}
