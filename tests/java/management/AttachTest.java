// flags: -Dstock.jdk=@TENURE_JDK@
// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package management;

import static management.Target.stockTool;
import static support.Check.contains;
import static support.Check.equal;
import static support.Check.matches;
import static support.Check.that;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import support.Check;
import support.Child;
import support.Scratch;

/** The stock jcmd, jstack, jmap and jinfo on a running VM, and the listener that they talk to. */
public class AttachTest {
    static final String LISTENS = "-XX:+StartAttachListener";

    public static void main(String[] names) {
        Check.run(AttachTest.class, names);
    }

    static void testStockTools() throws Exception {
        Path socket;
        try (Target target = new Target("-Xmx48m", "-Dcolour=blue")) {
            socket = target.socket();
            that(Files.notExists(socket), "nothing listens until a tool asks");
            stockTool("jstack", "-l", target.pid).exits(0)
                    .stdoutHas("\tat management.Target$Subject.main(Target.java:")
                    .stdoutHas("Locked ownable synchronizers:\n\t- <0x")
                    .stdoutHas("> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)\n");
            equal("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)));
            matches("(?s).* " + Target.MARKER_COUNT + " +" + Target.MARKER_COUNT * 8
                    + "  management.Target\\$Marker\n.*\nTotal +\\d+ +\\d+\n",
                    stockTool("jmap", "-histo:live", target.pid).exits(0).stdout);
            Path dump = Scratch.path("jmap.hprof.gz");
            stockTool("jmap", "-dump:live,gz=1,file=" + dump, target.pid).exits(0)
                    .stdoutHas("Heap dump file created [" + Files.size(dump) + " bytes in ");
            stockTool("jinfo", target.pid).exits(0).stdoutHas("\ncolour=blue\n").stdoutHas("-XX:MaxHeapSize=50331648 ")
                    .stdoutHas("\njvm_args: -Xmx48m -Dcolour=blue\njava_command: management.Target$Subject an-argument\n");

            Files.delete(socket); // as a cleaner of /tmp would
            stockTool("jcmd", target.pid, "VM.version").exits(0).stdoutHas("\nJDK 17");
            equal(false, target.output.ready(), "whether a signal of the tools' was taken for a thread dump");
        }
        that(Files.notExists(socket), "the socket goes with the VM");
    }

    static void testHeapProfilesAnswerWhileRunning() throws Exception {
        try (Target target = new Target(LISTENS, "-XX:+ProfileAllocationSites")) {
            matches("(?s)0\nSite allocated=[1-9]\\d* survived=.*", target.jcmd("GC.allocation_sites"));
            contains("Start the VM with -XX:+ProfileDeadSlots", target.jcmd("GC.dead_slots"));
        }
    }

    static void testEveryCommandHasHelpAndTheReportsAnswer() throws Exception {
        try (Target target = new Target(LISTENS, "-Xmx48m")) {
            for (String name : target.jcmd("help").lines().filter(line -> line.matches("\\w+\\.\\w+")).toList()) {
                contains("\nSyntax : " + name, target.jcmd("help " + name));
            }
            matches("0\n\\d+\\.\\d{3} s\n", target.jcmd("VM.uptime"));
            matches("(?s).* tenured generation +total \\d+K, used [1-9]\\d*K\n.*", target.jcmd("GC.run\nGC.heap_info"));
            matches("(?s).* ThreadStackSize += 1024 .*", target.jcmd("VM.flags -all"));
            matches("(?s).*\"main\" [^\n]* allocated=[1-9]\\d*B .*\nJNI global refs: .*", target.jcmd("Thread.print -e"));
        }
    }

    static void testFlagsAndLogsChangeAtRunTime() throws Exception {
        try (Target target = new Target(LISTENS)) {
            equal("0\n", target.send("1\0setflag\0HeapDumpOnOutOfMemoryError\0" + "1\0\0"));
            equal("0\n-XX:+HeapDumpOnOutOfMemoryError\n", target.send("1\0printflag\0HeapDumpOnOutOfMemoryError\0\0\0"));
            equal("0\n", target.jcmd("VM.set_flag HeapDumpPath '/a folder'"));
            contains(" -XX:HeapDumpPath=/a folder ", target.jcmd("VM.flags"));

            Path log = Scratch.path("gc.log");
            target.jcmd("VM.log what=gc output=" + log + " decorators=none\nGC.run\nVM.log rotate");
            contains("Pause Full (Diagnostic Command)", Files.readString(Scratch.path("gc.log.0")));
            equal("", Files.readString(log));
            contains(" #2: file=" + log + " all=off,gc=info none ", target.jcmd("VM.log list"));
        }
    }

    static void testBadRequestsNameTheirFault() throws Exception {
        String existing = Scratch.file("existing", "precious");
        String[][] faults = {
            {"Thread.pirnt", "Unknown diagnostic command 'Thread.pirnt'"},
            {"Thread.print -x", "Unknown argument '-x'"},
            {"Thread.print -l -l", "'-l' is given twice"},
            {"Thread.print -l=maybe", "takes true or false, not 'maybe'"},
            {"GC.heap_dump", "'filename' is mandatory"},
            {"GC.heap_dump 'open", "quote is not closed"},
            {"GC.heap_dump -gz=10 " + Scratch.path("new"), "out of range (1-9): 10"},
            {"GC.heap_dump " + existing, existing + ": File exists"},
            {"VM.set_flag MaxHeapSize 1g", "'MaxHeapSize' cannot be changed"},
            {"VM.set_flag HeapDumpGzipLevel -1", "does not take the value '-1'"},
            {"VM.log what=gcc", "Invalid tag 'gcc'"},
        };
        try (Target target = new Target(LISTENS)) {
            for (String[] fault : faults) {
                String reply = target.jcmd(fault[0]);
                that(reply.startsWith("-1\n"), fault[0] + " fails");
                contains(fault[1], reply);
            }
            equal("101\n", target.send("2\0jcmd\0help\0\0\0"));
            equal("-1\nOperation getversion not recognized!", target.send("1\0getversion\0\0\0\0"));
            contains("-1\nThe request is incomplete", target.send("1\0jcmd\0he"));
            contains("0\n", target.jcmd("VM.uptime"));
        }
        equal("precious", Files.readString(Path.of(existing)));
    }

    static void testOverwritingReplacesALinkAndNotItsTarget() throws Exception {
        Path victim = Path.of(Scratch.file("victim", "precious"));
        Path link = Files.createSymbolicLink(Scratch.path("link.hprof"), victim);
        try (Target target = new Target(LISTENS)) {
            contains("Heap dump file created", target.jcmd("GC.heap_dump -overwrite " + link));
        }
        equal("precious", Files.readString(victim));
        equal(false, Files.isSymbolicLink(link));
    }

    static void testDisabledMechanismLeavesSigquitAThreadDump() throws Exception {
        ProcessBuilder builder = Target.command("-XX:+DisableAttachMechanism", LISTENS);
        try (Target target = new Target(builder.directory(Scratch.path("").toFile()))) {
            Scratch.file(".attach_pid" + target.pid, "");
            Child.run(new ProcessBuilder("sh", "-c", "kill -QUIT " + target.pid)).exits(0);
            target.output.readLine();
            contains("Full thread dump", target.output.readLine());
            that(Files.notExists(target.socket()), "nothing listens");
        }
    }
}
