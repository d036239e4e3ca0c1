package management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Check.equal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import support.Child;

/** A child VM for the tools to look at. It ends when its standard input closes. */
final class Target implements AutoCloseable {
    static final int MARKER_COUNT = 1234;

    /** Holds a lock and some markers. */
    public static class Subject {
        static final ReentrantLock LOCK = new ReentrantLock();
        static final List<Marker> MARKERS = new ArrayList<>();

        public static void main(String[] args) throws IOException {
            while (MARKERS.size() < MARKER_COUNT) {
                MARKERS.add(new Marker());
            }
            LOCK.lock();
            System.out.println("ready");
            System.in.read();
        }
    }

    static final class Marker {}

    final Process process;
    final String pid;
    final BufferedReader output;

    Target(String... options) throws IOException {
        this(command(options));
    }

    Target(ProcessBuilder builder) throws IOException {
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        pid = Long.toString(process.pid());
        output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
        equal("ready", output.readLine());
    }

    static ProcessBuilder command(String... options) {
        ProcessBuilder builder = Child.command(options);
        builder.command().addAll(List.of(Subject.class.getName(), "an-argument"));
        return builder;
    }

    /** Runs a tool of the stock JDK, which the property stock.jdk names. */
    static Child stockTool(String name, String... arguments) throws IOException, InterruptedException {
        return tool(System.getProperty("stock.jdk"), name, arguments);
    }

    static Child tool(String home, String name, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = Child.command(arguments);
        builder.command().set(0, home + "/bin/" + name);
        builder.command().addAll(1, List.of("-J-Xint", "-J-Duser.language=en", "-J-Dsun.tools.attach.attachTimeout=60000"));
        return Child.run(builder);
    }

    Path socket() {
        return Path.of("/tmp/.java_pid" + pid);
    }

    Path counters() {
        return Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), pid);
    }

    /** Sends bytes to a listener that has been started, and returns the reply with its status line. */
    String send(String request) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket()))) {
            channel.write(ByteBuffer.wrap(request.getBytes(UTF_8)));
            channel.shutdownOutput();
            return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
        }
    }

    String jcmd(String line) throws IOException {
        return send("1\0jcmd\0" + line + "\0\0\0");
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
