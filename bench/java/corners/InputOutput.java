package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Files, sockets, buffers and serialization. */
final class InputOutput {
    static final Map<String, Feature> FEATURES = Map.of(
        "file-streams", InputOutput::fileStreams,
        "file-lines", InputOutput::fileLines,
        "sockets", InputOutput::sockets,
        "heap-buffers", size -> fillAndSum(ByteBuffer.allocate(100 * size)),
        "direct-buffers", size -> fillAndSum(ByteBuffer.allocateDirect(100 * size)),
        "direct-allocation", size -> () -> ByteBuffer.allocateDirect(10 * size).capacity(),
        "array-views", size -> sumAsInts(noise(100 * size)),
        "serialization", InputOutput::serialization);

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private InputOutput() {}

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static Round fileStreams(int size) throws Exception {
        byte[] block = noise(size);
        String file = Files.createTempFile("blocks", null).toString();
        return () -> {
            try (OutputStream output = new FileOutputStream(file); InputStream input = new FileInputStream(file)) {
                long total = 0;
                for (int i = 0; i < 1000; i++) {
                    output.write(block);
                    total += input.read(block);
                }
                return total;
            }
        };
    }

    private static Round fileLines(int size) throws Exception {
        List<String> lines = IntStream.range(0, 100 * size).mapToObj(i -> "line " + i + " of the caf\u00e9").toList();
        Path file = Files.createTempFile("lines", null);
        return () -> Files.readAllLines(Files.write(file, lines)).hashCode();
    }

    /** One thread holds both ends, so a message must fit the kernel's buffers. */
    private static Round sockets(int size) throws Exception {
        byte[] message = noise(size);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket sender = new Socket(server.getInetAddress(), server.getLocalPort());
            Socket receiver = server.accept();
            sender.setTcpNoDelay(true);
            return () -> {
                sender.getOutputStream().write(message);
                return receiver.getInputStream().readNBytes(message, 0, size);
            };
        }
    }

    private static Round fillAndSum(ByteBuffer buffer) {
        return () -> {
            for (buffer.clear(); buffer.remaining() >= Integer.BYTES; ) {
                buffer.putInt(buffer.position());
            }
            long sum = 0;
            for (int i = 0; i < buffer.limit(); i++) {
                sum += buffer.get(i);
            }
            return sum;
        };
    }

    private static Round sumAsInts(byte[] bytes) {
        return () -> {
            int sum = 0;
            for (int i = 0; i <= bytes.length - Integer.BYTES; i += Integer.BYTES) {
                sum += (int) INTS.get(bytes, i);
            }
            return sum;
        };
    }

    private static Round serialization(int count) {
        List<Object> rows = new ArrayList<>();
        IntStream.range(0, count).forEach(i -> rows.add(Map.of("id", i, "tags", new ArrayList<>(List.of("t" + i, 2.5)))));
        return () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
                output.writeObject(rows);
            }
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject().hashCode();
        };
    }
}
