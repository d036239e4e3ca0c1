package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Calls whose target is not in the bytecode, as frameworks make them: many targets at one site. */
final class Calling {
    static final Map<String, Feature> FEATURES = Map.of(
        "reflective-getters", Calling::reflectiveGetters,
        "reflective-fields", Calling::reflectiveFields,
        "member-lookups", count -> () -> lookUp(count),
        "handle-getters", Calling::handleGetters,
        "jni-arrays", Calling::jniArrays,
        "jni-upcalls", Calling::jniUpcalls);

    static final class Row {
        private int id = 1;
        private long total = 2;
        private double weight = 3;
        private String name = "four";
        private boolean isOpen = true;
    }

    private Calling() {}

    /** Copies the elements out, adds one to each and copies them back. Returns the length. */
    private static native int increment(int[] numbers);

    /** Has native code make that many strings, and add each to the list. */
    private static native void fill(List<String> list, int count);

    private static List<Method> dateGetters() {
        return Arrays.stream(LocalDate.class.getMethods())
            .filter(method -> method.getName().matches("(get|length).*") && method.getReturnType() == int.class
                && method.getParameterCount() == 0)
            .sorted(Comparator.comparing(Method::getName)).toList();
    }

    private static List<LocalDate> dates(int count) {
        return IntStream.range(0, count).mapToObj(LocalDate::ofEpochDay).toList();
    }

    private static Round reflectiveGetters(int count) {
        List<Method> getters = dateGetters();
        List<LocalDate> dates = dates(count);
        return () -> {
            long sum = 0;
            for (LocalDate date : dates) {
                for (Method getter : getters) {
                    sum += (Integer) getter.invoke(date);
                }
            }
            return sum;
        };
    }

    private static Round reflectiveFields(int count) {
        Field[] fields = Row.class.getDeclaredFields();
        List<Row> rows = IntStream.rangeClosed(0, count).mapToObj(i -> new Row()).toList();
        return () -> {
            for (int i = 1; i < rows.size(); i++) {
                for (Field field : fields) {
                    field.set(rows.get(i), field.get(rows.get(i - 1)));
                }
            }
            return rows.get(count).total;
        };
    }

    private static long lookUp(int count) throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Class<?> type = Class.forName(i % 2 == 0 ? "java.util.ArrayList" : "java.util.TreeMap");
            sum += type.getMethod("size").getName().length() + type.getConstructor().getModifiers();
        }
        return sum;
    }

    private static Round handleGetters(int count) throws IllegalAccessException {
        List<MethodHandle> getters = new ArrayList<>();
        for (Method getter : dateGetters()) {
            getters.add(MethodHandles.publicLookup().unreflect(getter));
        }
        List<LocalDate> dates = dates(count);
        return () -> {
            long sum = 0;
            for (Object date : dates) {
                for (MethodHandle getter : getters) {
                    sum += (Integer) getter.invoke(date);
                }
            }
            return sum;
        };
    }

    private static Round jniArrays(int size) {
        System.loadLibrary("jni_kernel");
        int[] numbers = new int[size];
        return () -> IntStream.range(0, 100).map(i -> increment(numbers)).sum();
    }

    private static Round jniUpcalls(int count) {
        System.loadLibrary("jni_kernel");
        return () -> {
            List<String> list = new ArrayList<>();
            fill(list, count);
            return list.size();
        };
    }
}
