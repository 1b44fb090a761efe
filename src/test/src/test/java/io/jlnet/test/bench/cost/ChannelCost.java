package io.jlnet.test.bench.cost;

import io.jlnet.netty.LnetChannels;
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
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetSocketAddress;

/**
 * The CPU time of a GiB through a Netty channel: jlnet's over the {@link NullProvider}, and epoll's on loopback, in
 * alternating slices. One thread runs both ends of each, so neither pays for a wake-up. {@code ChannelCost SECONDS}
 */
public final class ChannelCost extends ChannelInboundHandlerAdapter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int SLICES = 10;
    private static final int MIB = 1 << 20;

    private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), EpollIoHandler.newFactory());
    private final ByteBuf message =
            PooledByteBufAllocator.DEFAULT.directBuffer(MIB).writeZero(MIB);
    private final Runnable nodes;
    private Channel sender;
    private long received;

    private ChannelCost(Runnable nodes) {
        this.nodes = nodes;
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> abort(thrown));
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        double slice = Double.parseDouble(args[0]) * 1e9 / SLICES;
        NodePair nodes = new NodePair(1, net -> net);
        ChannelCost jlnet = new ChannelCost(nodes::step);
        jlnet.connect(LnetChannels.server(nodes.server), LnetChannels.client(nodes.client));
        ChannelCost epoll = new ChannelCost(() -> {});
        epoll.connect(EpollServerSocketChannel::new, EpollSocketChannel::new);
        double ours = 0;
        double theirs = 0;
        // The first half warms up.
        for (int i = -SLICES; i < SLICES; i++) {
            double weight = i < 0 ? 0 : 1.0 / SLICES;
            ours += weight * jlnet.millisForAGib(slice);
            theirs += weight * epoll.millisForAGib(slice);
        }
        System.out.println("jlnet_ms " + ours + "\nepoll_ms " + theirs);
        Runtime.getRuntime().halt(0);
    }

    private void connect(ChannelFactory<? extends ServerChannel> servers, ChannelFactory<? extends Channel> clients) {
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
    private double millisForAGib(double nanos) {
        long before = received;
        long start = THREADS.getCurrentThreadCpuTime();
        for (long began = System.nanoTime(); System.nanoTime() - began < nanos; step()) {
            if (sender.isWritable()) {
                sender.writeAndFlush(message.retainedDuplicate(), sender.voidPromise());
            }
        }
        if (!sender.isActive() || received == before) {
            throw new IllegalStateException("the channel has stopped");
        }
        return (THREADS.getCurrentThreadCpuTime() - start) / 1e6 * (1 << 30) / (received - before);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        received += ((ByteBuf) bytes).readableBytes();
        ((ByteBuf) bytes).release();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        abort(failure);
    }

    private static void abort(Throwable failure) {
        failure.printStackTrace(System.out);
        Runtime.getRuntime().halt(1);
    }
}
