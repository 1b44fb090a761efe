package io.jlnet.test.bench.load;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SelectStrategy;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.FixedLengthFrameDecoder;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Netty at its best: native epoll, pooled direct buffers, no copy to join a large message, one flush for each read. In
 * the mode "spin" it never sleeps, and in "file" it sends a {@code FileRegion}.
 */
final class NettyLoad implements Load.Transport {
    private static final int REPLY = 8;
    private static final int LARGE = 64 << 10;

    @Override
    public void serve(Load load) throws InterruptedException {
        new ServerBootstrap()
                .group(loop(load))
                .channel(EpollServerSocketChannel.class)
                .childHandler(answering(load.size(), bytes(REPLY), () -> true))
                .bind(load.server(), load.port())
                .sync();
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws Exception {
        Supplier<Object> request = load.mode().equals("file") ? region(load) : bytes(load.size());
        Channel channel = new Bootstrap()
                .group(loop(load))
                .channel(EpollSocketChannel.class)
                .handler(answering(REPLY, request, () -> {
                    meter.onReply();
                    return meter.again();
                }))
                .connect(load.server(), load.port())
                .sync()
                .channel();
        return (work, millis) -> {
            channel.eventLoop().execute(() -> {
                for (int i = 0; i < load.depth(); i++) {
                    var unused = channel.write(request.get(), channel.voidPromise());
                }
                channel.flush();
            });
            meter.await(load.depth());
        };
    }

    private static Supplier<Object> bytes(int size) {
        return PooledByteBufAllocator.DEFAULT.directBuffer(size).writeZero(size)::retainedDuplicate;
    }

    private static Supplier<Object> region(Load load) throws IOException {
        FileChannel file = load.cachedFile();
        // The last release would close the file.
        return () -> new DefaultFileRegion(file, 0, load.size()).retain();
    }

    private static EventLoopGroup loop(Load load) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        return new MultiThreadIoEventLoopGroup(
                1,
                load.mode().equals("spin")
                        ? EpollIoHandler.newFactory(0, () -> (poll, hasTasks) -> SelectStrategy.BUSY_WAIT)
                        : EpollIoHandler.newFactory());
    }

    /** Sends one message for each that comes, if {@code onMessage} agrees. */
    private static ChannelInitializer<Channel> answering(
            int inSize, Supplier<Object> message, BooleanSupplier onMessage) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                FixedLengthFrameDecoder frames = new FixedLengthFrameDecoder(inSize);
                if (inSize > LARGE) {
                    frames.setCumulator(ByteToMessageDecoder.COMPOSITE_CUMULATOR);
                }
                channel.config().setOption(ChannelOption.TCP_NODELAY, true);
                channel.config()
                        .setAllocator(PooledByteBufAllocator.DEFAULT)
                        .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(Math.max(inSize, LARGE)));
                channel.pipeline().addLast(frames, new Answerer(message, onMessage));
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports to exceptionCaught.
    private static final class Answerer extends ChannelInboundHandlerAdapter {
        private final Supplier<Object> message;
        private final BooleanSupplier onMessage;

        Answerer(Supplier<Object> message, BooleanSupplier onMessage) {
            this.message = message;
            this.onMessage = onMessage;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            ((ByteBuf) frame).release();
            if (onMessage.getAsBoolean()) {
                context.write(message.get(), context.voidPromise());
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            Meter.abort(failure);
        }
    }
}
