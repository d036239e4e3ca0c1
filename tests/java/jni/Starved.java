package jni;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntSupplier;

/** The Java half of tests/jni/failing_malloc.c: each step loads, links and runs classes while malloc fails. */
public class Starved {
    interface Shape {
        default int corners() {
            return 4;
        }
    }

    public static class Square implements Shape, IntSupplier {
        static final String NAME = "square";
        final int[][] grid = new int[2][3];

        @Override
        public synchronized int getAsInt() {
            try {
                return grid[2].length;
            } catch (ArrayIndexOutOfBoundsException expected) {
                return corners() + NAME.length() + getClass().getDeclaredMethods().length;
            }
        }
    }

    static class FreshLoader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            byte[] bytes = name.equals("jni.Starved$Square") ? SQUARE : name.equals("jni.Starved$Shape") ? SHAPE : null;
            return bytes != null ? defineClass(name, bytes, 0, bytes.length) : super.loadClass(name, resolves);
        }
    }

    static final byte[] SQUARE = read("Starved$Square.class");
    static final byte[] SHAPE = read("Starved$Shape.class");

    static byte[] read(String name) {
        try (InputStream input = Starved.class.getResourceAsStream(name)) {
            return input.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static boolean defineInNewLoader() throws ReflectiveOperationException {
        return ((IntSupplier) new FreshLoader().loadClass("jni.Starved$Square").getConstructor().newInstance()).getAsInt() == 11;
    }

    static boolean loadFromTheJdk() throws ClassNotFoundException {
        return Class.forName("java.util.zip.Adler32", false, null).getMethods().length > 9;
    }

    static boolean startThread() throws InterruptedException {
        Thread thread = new Thread();
        thread.start();
        thread.join();
        return true;
    }

    static native int registered(int value);

    static boolean callRegistered() {
        return registered(20) == 21;
    }

    /** The library wraps some errors. */
    static boolean isOutOfMemory(Throwable thrown) {
        return thrown instanceof OutOfMemoryError || thrown.getCause() != null && isOutOfMemory(thrown.getCause());
    }
}
