package kernels;

/** Gravity among a few bodies in doubles, the Mandelbrot set in floats, and Math's functions. */
public final class FloatingPoint extends Kernel {
    private static final class Body {
        double x;
        double y;
        double speedX;
        double speedY;
    }

    private static double orbit(int seed) {
        Body[] bodies = new Body[8];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body();
            bodies[i].x = i;
            bodies[i].y = (seed + i * i) % 11;
        }
        for (int step = 0; step < 200; step++) {
            for (Body body : bodies) {
                for (Body other : bodies) {
                    double dx = other.x - body.x;
                    double dy = other.y - body.y;
                    double squared = dx * dx + dy * dy + 0.1;
                    double pull = 0.01 / (squared * Math.sqrt(squared));
                    body.speedX += dx * pull;
                    body.speedY += dy * pull;
                }
                body.x += body.speedX * 0.01;
                body.y += body.speedY * 0.01;
            }
        }
        return bodies[0].x;
    }

    private static int escapeTime(float real, float imaginary) {
        float x = 0;
        float y = 0;
        int steps = 0;
        for (; steps < 50 && x * x + y * y < 4; steps++) {
            float nextX = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = nextX;
        }
        return steps;
    }

    @Override
    long round(int seed) {
        long sum = Double.doubleToLongBits(orbit(seed));
        double wave = 0;
        for (int i = 0; i < 1600; i++) {
            sum += escapeTime(i % 40 / 16f - 2, i / 40 / 20f - 1 + seed % 8 / 256f);
            wave += Math.sin(i + seed % 8) * Math.log(i + 1) + Math.exp(i / -400.0);
        }
        // Math may be off by an ulp, and differently on each VM.
        return sum + Math.round(wave * 1000);
    }

    public static void main(String[] args) throws Throwable {
        new FloatingPoint().run(args);
    }
}
