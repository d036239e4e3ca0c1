// flags: -Xmx64m -XX:MaxDirectMemorySize=5m -XX:+UseSerialGC
package management;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import support.Check;

/** The runtime, class-loading and diagnostic beans, and the server that offers them all. */
public class PlatformBeanTest {
    static final HotSpotDiagnosticMXBean DIAGNOSTIC = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    static class LoadedLate {}

    public static void main(String[] names) {
        Check.run(PlatformBeanTest.class, names);
    }

    static void testRuntimeDescribesThisProcess() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        that(runtime.getName().startsWith(ProcessHandle.current().pid() + "@"), "the name has the process id");
        that(runtime.getInputArguments().contains("-Xmx64m"), "the options are listed");
        that(runtime.getStartTime() > 0 && runtime.getStartTime() <= System.currentTimeMillis(), "it has started");
        equal("3.0", runtime.getManagementSpecVersion());
    }

    static void testLoadedClassesAreCounted() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long before = classes.getTotalLoadedClassCount();
        new LoadedLate();
        that(classes.getTotalLoadedClassCount() > before, "the count rises");
    }

    static void testVerbosityCanBeSwitched() {
        for (boolean isOn : new boolean[] {true, false}) {
            ManagementFactory.getMemoryMXBean().setVerbose(isOn);
            equal(isOn, ManagementFactory.getMemoryMXBean().isVerbose());
        }
    }

    static void testOptionsThatLibrariesAskFor() {
        equal("true", DIAGNOSTIC.getVMOption("UseCompressedOops").getValue());
        equal("8", DIAGNOSTIC.getVMOption("ObjectAlignmentInBytes").getValue());
        equal("true", DIAGNOSTIC.getVMOption("UseSerialGC").getValue());
        equal("false", DIAGNOSTIC.getVMOption("UseG1GC").getValue());
        equal("67108864", DIAGNOSTIC.getVMOption("MaxHeapSize").getValue());
        equal("25.0", DIAGNOSTIC.getVMOption("MaxRAMPercentage").getValue());
        equal("5242880", DIAGNOSTIC.getVMOption("MaxDirectMemorySize").getValue());
        equal(VMOption.Origin.VM_CREATION, DIAGNOSTIC.getVMOption("MaxDirectMemorySize").getOrigin());
        throwsExactly(IllegalArgumentException.class, () -> DIAGNOSTIC.getVMOption("NoSuchOption"));
    }

    static void testOnlyWritableOptionsCanBeSet() {
        String name = "ShowCodeDetailsInExceptionMessages";
        DIAGNOSTIC.setVMOption(name, "false");
        equal("false", DIAGNOSTIC.getVMOption(name).getValue());
        equal(VMOption.Origin.MANAGEMENT, DIAGNOSTIC.getVMOption(name).getOrigin());
        that(DIAGNOSTIC.getDiagnosticOptions().stream().anyMatch(o -> o.getName().equals(name)), "it is listed");
        DIAGNOSTIC.setVMOption(name, "true");
        throwsExactly(IllegalArgumentException.class, () -> DIAGNOSTIC.setVMOption("MaxHeapSize", "1"));
    }

    static void testServerReadsEveryAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int readCount = 0;
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    readCount++;
                } catch (RuntimeMBeanException e) {
                    equal(UnsupportedOperationException.class, e.getCause().getClass(), name + " " + attribute.getName());
                }
            }
        }
        that(readCount > 100, "the standard beans are all there");
    }
}
