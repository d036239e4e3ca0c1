import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.netbeans.lib.profiler.heap.FieldValue;
import org.netbeans.lib.profiler.heap.GCRoot;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;
import org.netbeans.lib.profiler.heap.JavaClass;
import org.netbeans.lib.profiler.heap.JavaFrameGCRoot;
import org.netbeans.lib.profiler.heap.ObjectArrayInstance;
import org.netbeans.lib.profiler.heap.ObjectFieldValue;
import org.netbeans.lib.profiler.heap.PrimitiveArrayInstance;

/** Checks each dump that is named against what KnownHeap builds. */
public class ReadDump {
    static void equal(Object expected, Object actual, String what) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(what + ": expected " + expected + " but got " + actual);
        }
    }

    static Instance only(Heap heap, String className) {
        List<Instance> instances = heap.getJavaClassByName(className).getInstances();
        equal(1, instances.size(), "instances of " + className);
        return instances.get(0);
    }

    static List<?> elements(Instance holder, String field) {
        return ((PrimitiveArrayInstance) holder.getValueOfField(field)).getValues();
    }

    static void checkValues(Heap heap) throws ReflectiveOperationException {
        JavaClass main = heap.getJavaClassByName("KnownHeap");
        equal(0.5, main.getValueOfStaticField("aStatic"), "a static field");
        Instance sample = (Instance) main.getValueOfStaticField("sample");
        KnownHeap.Sample expected = new KnownHeap.Sample();
        for (Class<?> holder : List.of(KnownHeap.Base.class, KnownHeap.Sample.class)) {
            for (java.lang.reflect.Field field : holder.getDeclaredFields()) {
                if (field.getType().isPrimitive()) {
                    equal(field.get(expected), sample.getValueOfField(field.getName()), field.getName());
                }
            }
        }
        equal(List.of("99", "97", "102", "-23"), elements((Instance) sample.getValueOfField("text"), "value"), "text");
        equal(List.of("a", "\u20ac"), elements(sample, "chars"), "chars");
        equal(List.of("1", "-2"), elements(sample, "ints"), "ints");
        equal(List.of(), elements(sample, "none"), "an empty array");
        equal("" + (Long.MIN_VALUE + 1), elements(sample, "longs").get(KnownHeap.LONG_LENGTH - 1), "the last long");

        Object node = ((ObjectArrayInstance) sample.getValueOfField("nodes")).getValues().get(KnownHeap.LONG_LENGTH - 1);
        for (int number = KnownHeap.NODE_COUNT; number-- > 0; node = ((Instance) node).getValueOfField("next")) {
            equal(number, ((Instance) node).getValueOfField("number"), "a node");
        }
        equal(KnownHeap.NODE_COUNT, heap.getJavaClassByName("KnownHeap$Node").getInstancesCount(), "nodes");
        equal(0, heap.getJavaClassByName("KnownHeap$Garbage").getInstancesCount(), "garbage");
    }

    static void checkRoots(Heap heap) {
        JavaFrameGCRoot root = (JavaFrameGCRoot) heap.getGCRoot(only(heap, "KnownHeap$OnStack"));
        StackTraceElement[] trace = root.getThreadGCRoot().getStackTrace();
        equal("dump KnownHeap.java", trace[root.getFrameNumber()].getMethodName() + " "
                + trace[root.getFrameNumber()].getFileName(), "the frame that holds it in " + Arrays.toString(trace));

        Instance loader = only(heap, "KnownHeap$PluginLoader");
        equal(loader, only(heap, "KnownHeap$Plugin").getJavaClass().getClassLoader(), "the plug-in's loader");
        equal(null, heap.getGCRoot(loader), "what roots a loader that can be unloaded");
        for (GCRoot each : heap.getGCRoots()) {
            Objects.requireNonNull(each.getInstance(), each.getKind());
        }
    }

    /** The reader gives null for a reference to nothing, and the id as the field's text. */
    static void checkNoReferenceDangles(Heap heap) {
        Set<Long> ids = new HashSet<>();
        for (JavaClass cls : heap.getAllClasses()) {
            checkFields(cls.getStaticFieldValues());
        }
        for (Instance instance : heap.getAllInstances()) {
            equal(true, ids.add(instance.getInstanceId()), "whether an id is new");
            checkFields(instance.getFieldValues());
        }
    }

    static void checkFields(List<FieldValue> values) {
        for (FieldValue value : values) {
            if (value instanceof ObjectFieldValue reference && reference.getInstance() == null) {
                equal("0", value.getValue(), value.getField().getName());
            }
        }
    }

    public static void main(String[] files) throws Exception {
        for (String name : files) {
            Path file = Path.of(name.replaceFirst("\\.gz$", ""));
            if (name.endsWith(".gz")) {
                try (InputStream unpacked = new GZIPInputStream(Files.newInputStream(Path.of(name)))) {
                    Files.copy(unpacked, file);
                }
            }
            Heap heap = HeapFactory.createHeap(file.toFile());
            checkValues(heap);
            checkRoots(heap);
            checkNoReferenceDangles(heap);
        }
    }
}
