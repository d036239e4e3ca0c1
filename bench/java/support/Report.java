package support;

/** The three kinds of line that a workload prints. harness/output.py reads them. */
public final class Report {
    /** Whether the workload should report its time once warm, in place of the whole process's. */
    public static final boolean WARM = Boolean.getBoolean("warm");

    private Report() {}

    /** A result that is the same on every VM. */
    public static void result(String name, long value) {
        print("result", name, value);
    }

    /** A result that is the same only on VMs that share a class library. */
    public static void libraryResult(String name, long value) {
        print("library", name, value);
    }

    /** Times per unit of work, which replace the wall and CPU time of the process. */
    public static void times(long wallNanos, long cpuNanos, long units) {
        print("time", "wall", wallNanos / units);
        print("time", "cpu", cpuNanos / units);
    }

    /** The CPU time of this process so far, without its children's. */
    public static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    /** Avoids string concatenation, whose bootstrap would be a visible share of a short kernel. */
    private static void print(String kind, String name, long value) {
        System.out.println(String.join(" ", kind, name, Long.toString(value)));
    }
}
