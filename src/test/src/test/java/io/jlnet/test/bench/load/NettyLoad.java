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

/** Netty at its best: native epoll, pooled direct buffers, no copy to join a large message, one flush for each read. */
final class NettyLoad implements Load.Transport {
    private static final int REPLY = 8;
    private static final int LARGE = 64 << 10;

    @Override
    public void serve(Load load) throws InterruptedException {
        new ServerBootstrap()
                .group(loop(load))
                .channel(EpollServerSocketChannel.class)
                .childHandler(answering(load.size(), REPLY, 0, () -> {}))
                .bind(load.server(), load.port())
                .sync();
    }

    @Override
    public void send(Load load, Meter meter) throws InterruptedException {
        new Bootstrap()
                .group(loop(load))
                .channel(EpollSocketChannel.class)
                .handler(answering(REPLY, load.size(), load.depth(), meter::onReply))
                .connect(load.server(), load.port())
                .sync();
    }

    private static EventLoopGroup loop(Load load) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        return new MultiThreadIoEventLoopGroup(
                1,
                load.spin()
                        ? EpollIoHandler.newFactory(0, () -> (poll, hasTasks) -> SelectStrategy.BUSY_WAIT)
                        : EpollIoHandler.newFactory());
    }

    /** Sends one message for each that comes, after a first few. */
    private static ChannelInitializer<Channel> answering(int inSize, int outSize, int first, Runnable onMessage) {
        ByteBuf message = PooledByteBufAllocator.DEFAULT.directBuffer(outSize).writeZero(outSize);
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
                channel.pipeline().addLast(frames, new Answerer(message, first, onMessage));
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports to exceptionCaught.
    private static final class Answerer extends ChannelInboundHandlerAdapter {
        private final ByteBuf message;
        private final int first;
        private final Runnable onMessage;

        Answerer(ByteBuf message, int first, Runnable onMessage) {
            this.message = message;
            this.first = first;
            this.onMessage = onMessage;
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            for (int i = 0; i < first; i++) {
                context.write(message.retainedDuplicate(), context.voidPromise());
            }
            context.flush();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            ((ByteBuf) frame).release();
            onMessage.run();
            context.write(message.retainedDuplicate(), context.voidPromise());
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
