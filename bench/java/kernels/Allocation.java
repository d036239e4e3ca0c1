package kernels;

/** Short-lived objects and arrays: some reach the heap, and some never leave the method. */
public final class Allocation extends Kernel {
    private record Point(int x, int y) {
        Point plus(Point other) {
            return new Point(x + other.x, y ^ other.y);
        }
    }

    private record Link(Link next, Point point, int[] payload) {}

    private final Link[] recent = new Link[256];

    @Override
    long round(int seed) {
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            Link list = null;
            for (int length = 0; length < 5; length++) {
                list = new Link(list, new Point(i, seed).plus(new Point(length, i)), new int[(i + length) & 15]);
            }
            for (Link old = recent[i % recent.length]; old != null; old = old.next) {
                sum += old.point.x + old.point.y + old.payload.length;
            }
            recent[i % recent.length] = list;
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new Allocation().run(args);
    }
}
