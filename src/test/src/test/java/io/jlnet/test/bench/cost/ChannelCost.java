package io.jlnet.test.bench.cost;

import io.jlnet.lnet.LnetException;
import io.jlnet.netty.LnetChannels;
import io.jlnet.test.bench.load.Load;
import io.jlnet.test.bench.load.Meter;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.util.ResourceLeakDetector;
import java.net.InetSocketAddress;

/**
 * The CPU time of a GiB through a Netty channel: jlnet's over the {@link NullProvider}, or in the mode "epoll"
 * Netty's on loopback. One thread runs both ends, so neither pays for a wake-up.
 */
final class ChannelCost extends ChannelInboundHandlerAdapter implements Load.Transport {
    private static final int MIB = 1 << 20;

    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), EpollIoHandler.newFactory());
    private final ByteBuf message =
            PooledByteBufAllocator.DEFAULT.directBuffer(MIB).writeZero(MIB);
    private Runnable nodes = () -> {};
    private Channel sender;
    private long received;

    @Override
    public Load.Sender connect(Load load, Meter meter) throws LnetException {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        if (load.mode().equals("epoll")) {
            open(EpollServerSocketChannel::new, EpollSocketChannel::new);
        } else {
            NodePair pair = new NodePair(1, load.settings()::applyTo);
            nodes = pair::step;
            open(LnetChannels.server(pair.server), LnetChannels.client(pair.client));
        }
        return (work, millis) -> send(meter);
    }

    private void open(ChannelFactory<? extends ServerChannel> servers, ChannelFactory<? extends Channel> clients) {
        Channel listener = await(new ServerBootstrap()
                .group(loop)
                .channelFactory(servers)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(MIB))
                .childHandler(this)
                .bind(new InetSocketAddress("127.0.0.2", 0)));
        sender = await(new Bootstrap()
                .group(loop)
                .channelFactory(clients)
                .option(ChannelOption.WRITE_BUFFER_WATER_MARK, new WriteBufferWaterMark(2 * MIB, 4 * MIB))
                .handler(new ChannelInboundHandlerAdapter())
                .connect(listener.localAddress()));
    }

    private Channel await(ChannelFuture future) {
        while (!future.isDone()) {
            step();
        }
        return future.syncUninterruptibly().channel();
    }

    private void step() {
        loop.runNow();
        nodes.run();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
    private void send(Meter meter) {
        long before = received;
        // The first slice can be over before the classes are loaded.
        for (; sender.isActive() && (meter.isOpen() || received == before); step()) {
            if (sender.isWritable()) {
                sender.writeAndFlush(message.retainedDuplicate(), sender.voidPromise());
            }
        }
        if (!sender.isActive()) {
            throw new IllegalStateException("the channel has stopped");
        }
        meter.put("ops", (double) (received - before) / MIB);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        received += ((ByteBuf) bytes).readableBytes();
        ((ByteBuf) bytes).release();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Meter.abort(failure);
    }
}
