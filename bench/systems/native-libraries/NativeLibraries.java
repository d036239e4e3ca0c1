import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.sqlite.Function;

/** JNA, sqlite-jdbc, zstd-jni and Netty's epoll transport. The argument is thousands of items for each. */
public final class NativeLibraries {
    public interface Comparison extends Callback {
        int invoke(Pointer left, Pointer right);
    }

    public interface ThreadBody extends Callback {
        Pointer invoke(Pointer argument);
    }

    public interface C extends Library {
        void qsort(Pointer base, long count, long size, Comparison comparison);

        int snprintf(byte[] buffer, long capacity, String format, Object... arguments);

        int pthread_create(LongByReference thread, Pointer attributes, ThreadBody body, Pointer argument);

        int pthread_join(long thread, LongByReference result);
    }

    private static void result(String name, Object value) {
        System.out.println("result " + name + " " + value);
    }

    private static void jna(int count) {
        C c = Native.load("c", C.class);
        try (Memory numbers = new Memory(4L * count)) {
            numbers.write(0, new Random(1).ints(count).toArray(), 0, count);
            c.qsort(numbers, count, 4, (left, right) -> Integer.compare(left.getInt(0), right.getInt(0)));
            result("sorted", Arrays.hashCode(numbers.getIntArray(0, count)));
        }
        byte[] text = new byte[64];
        c.snprintf(text, text.length, "%d %.2f %s", 7, 2.5, "words");
        result("formatted", Native.toString(text));
        LongByReference thread = new LongByReference();
        LongByReference returned = new LongByReference();
        ThreadBody body = argument -> new Pointer(Pointer.nativeValue(argument) + 1);
        c.pthread_create(thread, null, body, new Pointer(41));
        c.pthread_join(thread.getValue(), returned);
        java.lang.ref.Reference.reachabilityFence(body);
        result("thread", returned.getValue());
    }

    private static void sqlite(int count) throws SQLException {
        try (var connection = DriverManager.getConnection("jdbc:sqlite:test.db");
                var statement = connection.createStatement()) {
            Function.create(connection, "java_hash", new Function() {
                @Override
                protected void xFunc() throws SQLException {
                    result(value_text(0).hashCode());
                }
            });
            statement.execute("create table item (id integer primary key, name text)");
            connection.setAutoCommit(false);
            try (var insert = connection.prepareStatement("insert into item values (?, ?)")) {
                for (int i = 0; i < count; i++) {
                    insert.setInt(1, i);
                    insert.setString(2, "item \u00e9\u4e16 " + i);
                    insert.executeUpdate();
                }
            }
            connection.commit();
            result("hashes", statement.executeQuery("select sum(java_hash(name)) from item").getLong(1));
            try {
                statement.execute("insert into item values (0, 'again')");
            } catch (SQLException refused) {
                result("refused", refused.getMessage());
            }
        }
    }

    private static void zstd(int count) throws IOException {
        byte[] plain = Arrays.toString(new Random(2).ints(count * 20L, 0, 300).toArray()).getBytes("US-ASCII");
        byte[] packed = Zstd.compress(plain, 3);
        try (var in = new ZstdInputStream(new ByteArrayInputStream(packed))) {
            result("zstd", Arrays.hashCode(packed) + " " + Arrays.equals(plain, in.readAllBytes()));
        }
    }

    @ChannelHandler.Sharable
    private static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.writeAndFlush(message);
        }
    }

    private static void epoll(int count) throws Exception {
        var loops = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
        try {
            var address = (InetSocketAddress) new ServerBootstrap().group(loops).channel(EpollServerSocketChannel.class)
                    .childHandler(new Echo()).bind(InetAddress.getLoopbackAddress(), 0).sync().channel().localAddress();
            CRC32 echoed = new CRC32();
            try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
                for (int i = 0; i < count / 10; i++) {
                    byte[] message = ("message " + i).getBytes("US-ASCII");
                    socket.getOutputStream().write(message);
                    echoed.update(socket.getInputStream().readNBytes(message.length));
                }
            }
            result("echoed", echoed.getValue());
        } finally {
            loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]) * 1000;
        jna(count);
        sqlite(count);
        zstd(count);
        epoll(count);
    }
}
