package apps;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** A Netty HTTP server and its clients talk over loopback. Scale: connections of 100 pipelined requests. */
public final class Netty {
    private static final int REQUESTS = 100;
    private static final int IN_FLIGHT = 10;

    private static final class Server extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            long seed = Long.parseLong(new QueryStringDecoder(request.uri()).parameters().get("seed").get(0));
            FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK,
                Unpooled.copiedBuffer(Text.words(new Random(seed), 10), StandardCharsets.UTF_8));
            HttpUtil.setContentLength(response, response.content().readableBytes());
            context.write(response);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }
    }

    private static final class Client extends SimpleChannelInboundHandler<FullHttpResponse> {
        final CompletableFuture<Long> result = new CompletableFuture<>();
        private final Checksum checksum = new Checksum();
        private int received;

        Client(int seed) {
            checksum.add(seed);
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            for (int i = 0; i < IN_FLIGHT; i++) {
                String uri = "/words?seed=" + (checksum.value() + i);
                context.write(new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, uri));
            }
            context.flush();
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
            checksum.add(response.content().toString(StandardCharsets.UTF_8));
            if (++received == REQUESTS) {
                result.complete(checksum.value());
                context.close();
            } else if (received % IN_FLIGHT == 0) {
                channelActive(context);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            result.completeExceptionally(cause);
        }
    }

    public static void main(String[] args) throws Exception {
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(Parallel.THREADS, NioIoHandler.newFactory());
        try {
            Channel server = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
                .childHandler(pipeline(HttpServerCodec::new, Server::new))
                .bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
            Report.result("responses", Parallel.run(Integer.parseInt(args[0]), seed -> {
                Client client = new Client(seed);
                new Bootstrap().group(loops).channel(NioSocketChannel.class)
                    .handler(pipeline(HttpClientCodec::new, () -> client)).connect(server.localAddress()).sync();
                return client.result.get();
            }));
        } finally {
            loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).sync();
        }
        // Netty's global executor would otherwise keep the process waiting for an idle second.
        System.exit(0);
    }

    private static ChannelHandler pipeline(Supplier<ChannelHandler> codec, Supplier<ChannelHandler> handler) {
        return new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(codec.get(), new HttpObjectAggregator(1 << 16), handler.get());
            }
        };
    }
}
