package kernels;

/** Interface calls at sites with one and with four receivers, a default method and type tests. */
public final class InterfaceCalls extends Kernel {
    private interface Shape {
        int area(int zoom);

        default int corners() {
            return 4;
        }
    }

    private interface Round {}

    private record Square(int side) implements Shape {
        @Override
        public int area(int zoom) {
            return side * side * zoom;
        }
    }

    private record Box(int width, int height) implements Shape {
        @Override
        public int area(int zoom) {
            return width * height * zoom;
        }
    }

    private record Wedge(int base) implements Shape {
        @Override
        public int area(int zoom) {
            return base * zoom >> 1;
        }

        @Override
        public int corners() {
            return 3;
        }
    }

    private record Disc(int radius) implements Round, Shape {
        @Override
        public int area(int zoom) {
            return 3 * radius * radius * zoom;
        }
    }

    private final Shape[] mixed = new Shape[500];
    private final Shape[] squares = new Shape[mixed.length];

    private InterfaceCalls() {
        for (int i = 0, state = 1; i < mixed.length; i++, state = next(state)) {
            squares[i] = new Square(i);
            mixed[i] = switch (state >>> 30) {
                case 0 -> new Square(i);
                case 1 -> new Box(i, 7);
                case 2 -> new Wedge(i);
                default -> new Disc(i);
            };
        }
    }

    @Override
    long round(int seed) {
        long sum = 0;
        for (int zoom = seed; zoom < seed + 60; zoom++) {
            for (int i = 0; i < mixed.length; i++) {
                Shape shape = mixed[i];
                sum += shape.area(zoom) + squares[i].area(zoom) + (shape instanceof Round ? 0 : shape.corners());
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new InterfaceCalls().run(args);
    }
}
