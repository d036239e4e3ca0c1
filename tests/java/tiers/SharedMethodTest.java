// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:FullCompileThreshold=2000
package tiers;

import static support.Check.equal;
import static support.Check.throwsExactly;

import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import support.Check;
import support.Loader;

/** A call that meets many classes has their shared method inlined, which must run only for those that inherit it. */
public class SharedMethodTest {
    static final int WARM = 6000;

    public static void main(String[] args) {
        Check.run(SharedMethodTest.class, args);
    }

    public abstract static class Item implements IntSupplier {
        public abstract int size();
    }

    public static class Box extends Item {
        int[] contents = {1};

        @Override
        public int size() {
            return contents[0];
        }

        @Override
        public int getAsInt() {
            return 10 * contents[0];
        }
    }

    static class Crate extends Box {}

    static class Carton extends Box {}

    static class Tin extends Box {}

    static class DoubleBox extends Box {
        @Override
        public int size() {
            return 2 * super.size();
        }
    }

    /** Has a number where a box has its reference. */
    static class Brick extends Item {
        int grams = -1;

        @Override
        public int size() {
            return 3;
        }

        @Override
        public int getAsInt() {
            return 300;
        }
    }

    static class LateBox extends Crate {
        @Override
        public int size() {
            return 4;
        }

        @Override
        public int getAsInt() {
            return 400;
        }
    }

    static class LateCrate extends Crate {}

    static final Item[] BOXES = {new Crate(), new Carton(), new Tin(), new Box()};
    static final Item BRICK = new Brick();

    /** By name, so that verifying this class loads none of them early. */
    static Item create(String name) throws ReflectiveOperationException {
        return (Item) Class.forName("tiers.SharedMethodTest$" + name).getDeclaredConstructor().newInstance();
    }

    static int measure(Item item) {
        return item.size() + ((IntSupplier) item).getAsInt();
    }

    static void testOverridesAmongTheReceiversAndLoadedLater() throws Exception {
        Item doubleBox = new DoubleBox();
        for (int i = 1; i <= WARM; i++) {
            equal(11, measure(BOXES[i % BOXES.length]));
            if (i % 10 == 0) {
                equal(12, measure(doubleBox));
                equal(303, measure(BRICK));
            }
        }
        Item lateBox = create("LateBox");
        Item lateCrate = create("LateCrate");
        for (int i = 0; i < WARM; i++) {
            equal(404, measure(lateBox));
            equal(11, measure(lateCrate));
        }
        throwsExactly(NullPointerException.class, () -> measure(null));
    }

    static int weigh(IntSupplier item, int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) {
            sum += item.getAsInt();
        }
        return sum;
    }

    static int weighBricks(int times) {
        return weigh(BRICK, times) + weigh(new Brick(), times);
    }

    /** The profile says boxes, whose fields must not be read from a brick, even before the loop. */
    static void testReceiverOfAKnownClassThatDoesNotInherit() {
        for (int i = 0; i < WARM; i++) {
            equal(50, weigh(BOXES[i % BOXES.length], 5));
        }
        for (int i = 0; i < WARM; i++) {
            equal(0, weighBricks(0));
        }
        for (int i = 0; i < WARM; i++) {
            equal(3000, weighBricks(5));
        }
    }

    public static class Plugin extends Item {
        static final int SIZE = Integer.getInteger("tiers.size");

        @Override
        public int size() {
            return SIZE;
        }

        @Override
        public int getAsInt() {
            return -SIZE;
        }

        public static class First extends Plugin {}

        public static class Second extends Plugin {}
    }

    static int measurePlugin(Item item) {
        return item.size() - ((IntSupplier) item).getAsInt();
    }

    static WeakReference<Object> usePlugins(int size) throws Exception {
        System.setProperty("tiers.size", Integer.toString(size));
        Loader loader = new Loader();
        Class<?>[] classes = {Plugin.class, Plugin.First.class, Plugin.Second.class};
        Item[] items = new Item[classes.length];
        for (int i = 0; i < items.length; i++) {
            items[i] = (Item) loader.define(null, Loader.bytesOf(classes[i])).getConstructor().newInstance();
        }
        for (int i = 0; i < WARM; i++) {
            equal(2 * size, measurePlugin(items[i % items.length]));
        }
        return new WeakReference<>(loader);
    }

    /** Each new method is likely to get the address of the last. */
    static void testSharedMethodIsUnloaded() throws Exception {
        for (int size = 1; size <= 4; size++) {
            WeakReference<Object> loader = usePlugins(size);
            Check.eventually("the classes are unloaded", () -> {
                System.gc();
                return loader.refersTo(null);
            });
        }
    }
}
