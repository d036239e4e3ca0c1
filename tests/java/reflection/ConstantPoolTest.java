// flags: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED
package reflection;

import static support.Check.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import support.Check;

/** The JDK's internal view of a constant pool, which libraries use to find what a lambda calls. */
public final class ConstantPoolTest {
    static final class NeverLoaded {}

    static final class Sample {
        static int counter;

        static Object[] constants() {
            return new Object[] {100_000, 5L << 40, 1.5f, 2.5, "text", Math.abs(counter), NeverLoaded.class};
        }
    }

    private static Object poolOf(Class<?> type) throws ReflectiveOperationException {
        Method method = Class.class.getDeclaredMethod("getConstantPool");
        method.setAccessible(true);
        return method.invoke(type);
    }

    private static Object ask(String question, int index) throws Throwable {
        Object pool = poolOf(Sample.class);
        try {
            return pool.getClass().getMethod(question, int.class).invoke(pool, index);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static int size() throws ReflectiveOperationException {
        Object pool = poolOf(Sample.class);
        return (Integer) pool.getClass().getMethod("getSize").invoke(pool);
    }

    private static List<Integer> indexesOf(String tag) throws Throwable {
        List<Integer> indexes = new ArrayList<>();
        for (int index = 1; index < size(); index++) {
            if (ask("getTagAt", index).toString().equals(tag)) {
                indexes.add(index);
            }
        }
        return indexes;
    }

    private static List<Object> answers(String tag, String question) throws Throwable {
        List<Object> answers = new ArrayList<>();
        for (int index : indexesOf(tag)) {
            answers.add(ask(question, index));
        }
        return answers;
    }

    static void testLiterals() throws Throwable {
        equal(List.of(100_000), answers("INTEGER", "getIntAt"));
        equal(List.of(5L << 40), answers("LONG", "getLongAt"));
        equal(List.of(1.5f), answers("FLOAT", "getFloatAt"));
        equal(List.of(2.5), answers("DOUBLE", "getDoubleAt"));
        same("text", answers("STRING", "getStringAt").get(0));
        that(answers("UTF8", "getUTF8At").contains("counter"), "names are there");
    }

    static void testMembers() throws Throwable {
        Method abs = Math.class.getMethod("abs", int.class);
        that(answers("METHODREF", "getMethodAt").containsAll(List.of(abs, Object.class.getConstructor())), "methods");
        that(answers("METHODREF", "getMethodAtIfLoaded").contains(abs), "loaded methods");
        int field = indexesOf("FIELDREF").get(0);
        equal(Sample.class.getDeclaredField("counter"), ask("getFieldAt", field));
        equal(ask("getFieldAt", field), ask("getFieldAtIfLoaded", field));
        equal(new String[] {"reflection/ConstantPoolTest$Sample", "counter", "I"}, ask("getMemberRefInfoAt", field));
        same(Sample.class, ask("getClassAt", (Integer) ask("getClassRefIndexAt", field)));
        equal(new String[] {"counter", "I"},
            ask("getNameAndTypeRefInfoAt", (Integer) ask("getNameAndTypeRefIndexAt", field)));
    }

    static void testOnlyGetClassAtLoads() throws Throwable {
        that(!answers("CLASS", "getClassAtIfLoaded").toString().contains("NeverLoaded"), "not loaded yet");
        contains("NeverLoaded", answers("CLASS", "getClassAt").toString());
        contains("NeverLoaded", answers("CLASS", "getClassAtIfLoaded").toString());
    }

    static void testBadIndexes() throws Throwable {
        for (int index : new int[] {-1, size()}) {
            throwsExactly(IllegalArgumentException.class, "Constant pool index out of bounds",
                () -> ask("getTagAt", index));
        }
        int text = indexesOf("UTF8").get(0);
        for (String question : List.of("getIntAt", "getClassAt", "getMethodAt", "getMemberRefInfoAt")) {
            throwsExactly(IllegalArgumentException.class, "Wrong type at constant pool index",
                () -> ask(question, text));
        }
        same(null, poolOf(int[].class));
    }

    public static void main(String[] args) {
        Sample.counter = 0; // HotSpot reads strings only from the pool of a linked class
        Check.run(ConstantPoolTest.class, args);
    }
}
