package exceptions;

import static support.Check.equal;
import static support.Check.throwsExactly;

import java.util.List;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** The messages of null pointer and cast exceptions are HotSpot's, word for word. */
public class MessagesTest {
    static class Node {
        static Node root;
        Node next;
        long value;
        int[][] grid = new int[2][];

        Node none(String text, int[] numbers) {
            return null;
        }

        long nextValue() {
            return next.value;
        }
    }

    public static void main(String[] args) {
        Check.run(MessagesTest.class, args);
    }

    /** @ stands for the name of Node. */
    static void npe(String message, Check.Action action) {
        throwsExactly(NullPointerException.class, message == null ? null : message.replace("@", Node.class.getName()),
                action);
    }

    static void testEachFailingInstruction() {
        Node node = null;
        int[] ints = null;
        boolean[] flags = null;
        Object[] objects = null;
        double[] doubles = null;
        List<String> list = null;
        Error error = null;
        npe("Cannot read field \"value\" because \"node\" is null", () -> Long.signum(node.value));
        npe("Cannot assign field \"value\" because \"node\" is null", () -> node.value = 1);
        npe("Cannot invoke \"@.none(String, int[])\" because \"node\" is null", () -> node.none("", ints));
        npe("Cannot invoke \"java.util.List.add(int, Object)\" because \"list\" is null", () -> list.add(0, ""));
        npe("Cannot read the array length because \"ints\" is null", () -> Long.signum(ints.length));
        npe("Cannot load from int array because \"ints\" is null", () -> ints[0]++);
        npe("Cannot store to byte/boolean array because \"flags\" is null", () -> flags[0] = true);
        npe("Cannot load from object array because \"objects\" is null", () -> objects[0].hashCode());
        npe("Cannot store to double array because \"doubles\" is null", () -> doubles[0] = 1);
        npe("Cannot throw exception because \"error\" is null", () -> { throw error; });
        npe("Cannot enter synchronized block because \"node\" is null",
                () -> { synchronized (node) { node.next = node; } });
    }

    static void testEachSourceOfTheNull() {
        Node node = new Node();
        int row = node.grid.length - 1;
        npe("Cannot read field \"next\" because \"@.root\" is null", () -> Node.root.next.hashCode());
        npe("Cannot read field \"value\" because \"this.next\" is null", node::nextValue);
        npe("Cannot load from int array because \"node.grid[row]\" is null", () -> node.grid[row][0]++);
        npe("Cannot load from int array because \"node.grid[1]\" is null", () -> node.grid[1][0]++);
        npe("Cannot read the array length because \"<array>[0]\" is null", () -> equal(0, (new int[1][])[0].length));
        npe("Cannot load from int array because \"node.grid[...]\" is null", () -> node.grid[row - 1][0]++);
        npe("Cannot assign field \"next\" because the return value of \"@.none(String, int[])\" is null",
                () -> node.none("", null).next = node);
        npe("Cannot invoke \"String.length()\" because \"null\" is null", () -> ((String) null).length());
        npe("Cannot read field \"value\"", () -> (row > 0 ? node.next : Node.root).value++);
    }

    static void testLongPathsAreCutShort() {
        Node node = new Node();
        Node last = node;
        for (int i = 0; i < 6; i++) {
            last = last.next = new Node();
        }
        npe("Cannot read field \"value\" because \"next.next.next.next.next\" is null",
                () -> node.next.next.next.next.next.next.next.value++);
    }

    static void testWithoutVariableNames() throws Exception {
        Class<?> probe = new ClassBuilder("class Probe")
                .method("static parameter(J[I)I", "aload 2; arraylength; ireturn")
                .method("static local([I)I", "aload 0; astore 3; aload 3; arraylength; ireturn").load();
        npe("Cannot read the array length because \"<parameter2>\" is null",
                () -> Loader.call(probe, "parameter", 0L, null));
        npe("Cannot read the array length because \"<local3>\" is null",
                () -> Loader.call(probe, "local", (Object) null));
    }

    static void testExplicitExceptionsGetNoMessage() {
        npe(null, () -> { throw new NullPointerException(); });
        npe(null, () -> java.util.Objects.requireNonNull(null));
        npe(null, () -> System.arraycopy(null, 0, null, 0, 0));
    }

    static void testCasts() throws Exception {
        throwsExactly(ClassCastException.class, "class java.lang.Integer cannot be cast to class java.lang.String "
                + "(java.lang.Integer and java.lang.String are in module java.base of loader 'bootstrap')",
                () -> ((String) (Object) 1).length());
        throwsExactly(ClassCastException.class, "class [I cannot be cast to class [Ljava.lang.Object; "
                + "([I and [Ljava.lang.Object; are in module java.base of loader 'bootstrap')",
                () -> ((Object[]) (Object) new int[0]).clone());
        throwsExactly(ClassCastException.class,
                "class exceptions.MessagesTest cannot be cast to class java.sql.Wrapper "
                + "(exceptions.MessagesTest is in unnamed module of loader 'app'; "
                + "java.sql.Wrapper is in module java.sql of loader 'platform')",
                () -> ((java.sql.Wrapper) new MessagesTest()).hashCode());
        Object foreign = new ClassBuilder("public class Foreign").constructor().load().getConstructor().newInstance();
        equal("class Foreign cannot be cast to class java.lang.Runnable (Foreign is in unnamed "
                + "module of loader 'throwaway' @"
                + Integer.toHexString(foreign.getClass().getClassLoader().hashCode())
                + "; java.lang.Runnable is in module java.base of loader 'bootstrap')",
                throwsExactly(ClassCastException.class, () -> ((Runnable) foreign).run()).getMessage());
    }
}
