// flags: -Djava.rmi.server.hostname=127.0.0.1
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static java.lang.management.ManagementFactory.getPlatformMXBean;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.MemoryMXBean;
import java.lang.management.RuntimeMXBean;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.server.RMISocketFactory;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import support.Check;

/** The beans from another process, through the agent that a property or the Attach API starts. */
public class RemoteJmxTest {
    static final String REMOTE = "com.sun.management.jmxremote.";

    /** The local agent would listen on every interface. A system class loader runs before it, and can prevent that. */
    public static class OnLoopback extends ClassLoader {
        public OnLoopback(ClassLoader parent) throws IOException {
            super(parent);
            RMISocketFactory.setSocketFactory(new RMISocketFactory() {
                @Override
                public Socket createSocket(String host, int port) throws IOException {
                    return new Socket(InetAddress.getLoopbackAddress(), port);
                }

                @Override
                public ServerSocket createServerSocket(int port) throws IOException {
                    return new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
                }
            });
        }
    }

    public static void main(String[] names) {
        Check.run(RemoteJmxTest.class, names);
    }

    static Target start(String... options) throws IOException {
        ProcessBuilder builder = Target.command(options);
        builder.command().add(1, "-Djava.system.class.loader=" + OnLoopback.class.getName());
        builder.command().add(1, "-Djava.rmi.server.hostname=127.0.0.1");
        builder.command().add(1, "-XX:+StartAttachListener");
        return new Target(builder);
    }

    /** The agent has picked a free port. */
    static String remoteAddress(Target target) throws Exception {
        return target.jcmd("ManagementAgent.status").replaceFirst("(?s).*remote\n.*?URL +: (\\S+).*", "$1");
    }

    static void checkBeans(Target target, String address) throws Exception {
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            equal(target.process.pid(), getPlatformMXBean(server, RuntimeMXBean.class).getPid());
            equal(1, getPlatformMXBean(server, ThreadMXBean.class).getThreadInfo(new long[] {1}, true, true)[0]
                    .getLockedSynchronizers().length);

            CompletableFuture<Object> heard = new CompletableFuture<>();
            server.addNotificationListener(new ObjectName("java.lang:type=GarbageCollector,name=MarkSweepCompact"),
                    (notification, handback) -> heard.complete(notification.getUserData()), null, null);
            getPlatformMXBean(server, MemoryMXBean.class).gc();
            equal("System.gc()", GarbageCollectionNotificationInfo.from((CompositeData) heard.get()).getGcCause());

            ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            String[] signature = {String[].class.getName()};
            Object[] arguments = {new String[] {"-all"}};
            contains("Target$Marker", (String) server.invoke(commands, "gcClassHistogram", arguments, signature));
            throwsExactly(ReflectionException.class, () -> server.invoke(commands, "gcHeapDump", arguments, signature));
        }
    }

    static void testAgentStartsFromProperties() throws Exception {
        try (Target target = start("-D" + REMOTE + "port=0", "-D" + REMOTE + "host=127.0.0.1", "-D" + REMOTE + "ssl=false",
                "-D" + REMOTE + "authenticate=false", "-D" + REMOTE + "local.only=false")) {
            checkBeans(target, remoteAddress(target));
        }
    }

    static void testAgentsStartThroughTheAttachApi() throws Exception {
        try (Target target = start()) {
            contains("Agent: disabled", target.jcmd("ManagementAgent.status"));
            Properties settings = new Properties();
            for (String setting : new String[] {"port=0", "host=127.0.0.1", "ssl=false", "authenticate=false"}) {
                settings.setProperty(REMOTE + setting.split("=")[0], setting.split("=")[1]);
            }
            VirtualMachine vm = VirtualMachine.attach(target.pid);
            vm.startManagementAgent(settings);
            checkBeans(target, remoteAddress(target));
            equal("0\n", target.jcmd("ManagementAgent.stop"));
        }
        try (Target target = start("-Dcom.sun.management.jmxremote.local.only=false")) {
            String address = VirtualMachine.attach(target.pid).startLocalManagementAgent();
            that(address.startsWith("service:jmx:rmi://127.0.0.1/"), address + " is local");
            checkBeans(target, address);
        }
    }
}
