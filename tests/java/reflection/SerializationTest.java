// stress-interval: 2000
package reflection;

import static support.Check.equal;
import static support.Check.same;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import support.Check;

/** Serialization, which makes objects without their constructors and computes ids from what the VM reports. */
public class SerializationTest {
    static class Plain {
        int fromConstructor = 7;
    }

    @SuppressWarnings("serial")
    static class Node extends Plain implements Serializable {
        static final Object MAKES_AN_INITIALISER = new Object();
        private final long id;
        transient int skipped = 1;
        Node next = this;

        Node(long id) {
            this.id = id;
            fromConstructor = 0;
        }
    }

    record Entry(String key, double weight) implements Serializable {}

    public static void main(String[] args) {
        Check.run(SerializationTest.class, args);
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void testOnlyThePlainSuperclassIsConstructed() throws Exception {
        Node node = (Node) copy(new Node(1L << 40));
        equal(List.of(1L << 40, 7, 0), List.of(node.id, node.fromConstructor, node.skipped));
        same(node, node.next);
    }

    static void testValues() throws Exception {
        Object[] values = {new Entry("k", .5), new TreeMap<>(Map.of("a", List.of(1, 2))), new double[][] {{-0.0}},
                Thread.State.NEW, int.class};
        equal(values, copy(values));
        Exception thrown = new Exception();
        equal(thrown.getStackTrace(), ((Exception) copy(thrown)).getStackTrace());
    }

    static void testLambda() throws Exception {
        int offset = Integer.parseInt("5");
        equal(8, ((IntUnaryOperator) copy((IntUnaryOperator & Serializable) n -> n + offset)).applyAsInt(3));
    }

    static void testComputedVersionIds() {
        equal(-502798494141871221L, ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        equal(0x4dba602676eab2a5L, ObjectStreamClass.lookup(int[].class).getSerialVersionUID());
    }
}
