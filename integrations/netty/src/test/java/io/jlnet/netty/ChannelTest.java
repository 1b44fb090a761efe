package io.jlnet.netty;

import static io.netty.buffer.Unpooled.wrappedBuffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.Streams;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import io.jlnet.stream.StreamOptions;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In memory. A node's close fails if a chunk has leaked, and the allocator counts the other buffers. */
@SuppressWarnings({"FutureReturnValueIgnored", "AddressSelection"})
class ChannelTest {
    private static final InetSocketAddress ADDRESS = new InetSocketAddress("10.0.0.1", 50051);
    private static final int MIB = 1 << 20;

    private final TestNetwork network = new TestNetwork(1);
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    private final Recorder atServer = new Recorder();
    private final Recorder atClient = new Recorder();
    private NodePair pair;
    private Channel listener;
    private SocketChannel client;
    private SocketChannel accepted;

    private Bootstrap listen(String loops) throws Exception {
        assumeTrue(!loops.equals("epoll") || Epoll.isAvailable(), "Netty's epoll library is not for this machine");
        pair = NodePair.inMemory(network, loops);
        listener = pair.serverBootstrap()
                .childOption(ChannelOption.ALLOCATOR, allocator)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(atServer)
                .bind(ADDRESS.getPort())
                .sync()
                .channel();
        return new Bootstrap()
                .group(pair.clientLoop)
                .channelFactory(LnetChannels.client(pair.client))
                .option(ChannelOption.ALLOCATOR, allocator)
                .handler(atClient);
    }

    private void connect(String loops) throws Exception {
        client = (SocketChannel) listen(loops).connect(ADDRESS).sync().channel();
        accepted = atServer.active.get();
    }

    @AfterEach
    void nothingHasLeaked() {
        if (pair != null) {
            pair.close();
        }
        assertThat(allocator.metric().usedDirectMemory()).isZero();
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private ByteBuf direct(byte[] bytes) {
        return allocator.directBuffer(bytes.length).writeBytes(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "nio", "epoll"})
    void aHalfClosedChannelGetsItsAnswer(String loops) throws Exception {
        connect(loops);
        assertThat(client.remoteAddress()).isEqualTo(ADDRESS).isEqualTo(accepted.localAddress());
        assertThat(accepted.remoteAddress()).isEqualTo(client.localAddress());
        byte[] request = random(MIB + 3);
        client.writeAndFlush(direct(request)).sync();
        client.shutdownOutput().sync();
        assertThat(client.writeAndFlush(direct(random(1))).await().cause()).isInstanceOf(ClosedChannelException.class);

        assertThat(atServer.take(request.length)).isEqualTo(request);
        assertThat(atServer.events.take()).isSameAs(ChannelInputShutdownEvent.INSTANCE);
        accepted.writeAndFlush(direct(random(5))).sync();
        accepted.close();
        assertThat(atClient.take(5)).isEqualTo(random(5));
        atClient.inactive.get();
        assertThat(atClient.failure).isNotDone();
    }

    @Test
    void aFlushOfSmallBuffersArrivesAsBulkThatIsNotCopied() throws Exception {
        connect("default");
        byte[] bytes = random(MIB);
        for (int at = 0; at < MIB; at += 1024) {
            client.write(wrappedBuffer(bytes, at, 1024));
        }
        client.flush();
        assertThat(atServer.take(MIB)).isEqualTo(bytes);
        assertThat(atServer.bytesNotCopied()).isGreaterThan(MIB * 3 / 4);
    }

    @Test
    void aReaderThatPausesMakesTheWriterUnwritable() throws Exception {
        connect("default");
        accepted.eventLoop().submit(() -> accepted.config().setAutoRead(false)).sync();
        byte[] bytes = random(24 * MIB);
        ChannelFuture written = client.writeAndFlush(wrappedBuffer(bytes));
        assertThat(written.await(100)).isFalse();
        assertThat(client.isWritable()).isFalse();
        assertThat(atServer.unread).isEmpty();

        accepted.config().setAutoRead(true);
        assertThat(Arrays.mismatch(atServer.take(bytes.length), bytes)).isEqualTo(-1);
        written.sync();
        assertThat(client.isWritable()).isTrue();
    }

    @Test
    void aFileRegionKeepsItsPlaceBetweenBuffers(@TempDir Path folder) throws Exception {
        connect("default");
        byte[] bytes = random(2 * MIB);
        Path file = Files.write(folder.resolve("file"), bytes);
        DefaultFileRegion region = new DefaultFileRegion(file.toFile(), 7, bytes.length - 10);
        client.write(wrappedBuffer(bytes, 0, 7));
        client.write(region);
        client.writeAndFlush(wrappedBuffer(bytes, bytes.length - 3, 3)).sync();
        assertThat(atServer.take(bytes.length)).isEqualTo(bytes);
        assertThat(region.refCnt()).isZero();
    }

    @Test
    void aReadWaitsForTheConnection() throws Exception {
        Channel channel = listen("default")
                .option(ChannelOption.AUTO_READ, false)
                .register()
                .sync()
                .channel();
        channel.read().connect(ADDRESS).sync();
        atServer.active.get().writeAndFlush(direct(random(4)));
        assertThat(atClient.take(4)).isEqualTo(random(4));
    }

    @Test
    void aPortWithNoListenerRefuses() throws Exception {
        ChannelFuture attempt = listen("default").connect("10.0.0.1", 1).await();
        assertThat(attempt.cause()).isExactlyInstanceOf(ConnectException.class).hasCauseInstanceOf(LnetException.class);
        attempt.channel().closeFuture().sync();
    }

    @Test
    void aConnectTimesOut() throws Exception {
        Bootstrap bootstrap = listen("default").option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 50);
        network.partition(pair.client.nids().get(0), pair.serverNid());
        ChannelFuture attempt = bootstrap.connect(ADDRESS).await();
        assertThat(attempt.cause()).isInstanceOf(ConnectTimeoutException.class);
        attempt.channel().closeFuture().sync();
    }

    @Test
    void cancellingAConnectClosesTheChannel() throws Exception {
        Channel channel = listen("default")
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .register()
                .sync()
                .channel();
        network.partition(pair.client.nids().get(0), pair.serverNid());
        assertThat(channel.eventLoop()
                        .submit(() -> channel.connect(ADDRESS).cancel(false))
                        .get())
                .isTrue();
        channel.closeFuture().sync();
        assertThat(atClient.active).isNotDone();
    }

    @Test
    void aLingerOfZeroResets() throws Exception {
        connect("default");
        client.config().setSoLinger(0);
        client.close();
        assertThat(atServer.failure.get()).isInstanceOf(LnetException.class);
        atServer.inactive.get();
    }

    @Test
    void aLingeringCloseEndsWhenThePeerHasTheBytes() throws Exception {
        connect("default");
        client.config().setSoLinger(100);
        client.writeAndFlush(direct(random(MIB))).sync();
        client.close().sync();
        pair.client.close();
        assertThat(atServer.take(MIB)).isEqualTo(random(MIB));
        assertThat(atServer.events.take()).isSameAs(ChannelInputShutdownEvent.INSTANCE);
    }

    @Test
    void aNodesCloseDeliversWhatAClosedChannelHasWritten() throws Exception {
        pair = new NodePair(
                network.node("10.0.0.1@o2ib").start(),
                network.node("10.0.0.2@o2ib").drainTime(Duration.ofMinutes(1)).start(),
                "default");
        pair.serverBootstrap().childHandler(atServer).bind(ADDRESS).sync();
        Channel channel =
                pair.clientBootstrap().handler(atClient).connect(ADDRESS).sync().channel();
        network.delay(Duration.ofMillis(10));
        channel.writeAndFlush(wrappedBuffer(random(MIB))).addListener(ChannelFutureListener.CLOSE);
        channel.closeFuture().sync();
        pair.client.close();
        assertThat(atServer.take(MIB)).isEqualTo(random(MIB));
        atServer.inactive.get();
    }

    @Test
    void withoutAutoCloseAFailedWriteShutsOnlyTheOutput() throws Exception {
        connect("default");
        accepted.config().setAutoClose(false).setAutoRead(false);
        ChannelFuture written = accepted.writeAndFlush(wrappedBuffer(new byte[24 * MIB]));
        client.close().sync();
        while (written.await().isSuccess()) {
            written = accepted.writeAndFlush(wrappedBuffer(new byte[MIB]));
        }
        assertThat(accepted.isOutputShutdown()).isTrue();
        assertThat(accepted.isOpen()).isTrue();
        atClient.take(atClient.unread.stream().mapToInt(ByteBuf::readableBytes).sum());
    }

    @Test
    void aHandlerMayKeepMoreThanTheReceiveBudget() throws Exception {
        pair = NodePair.inMemory(network, "default");
        Streams.start(pair.server, StreamOptions.defaults().withReceiveBytes(MIB));
        pair.serverBootstrap().childHandler(atServer).bind(ADDRESS).sync();
        Channel channel =
                pair.clientBootstrap().handler(atClient).connect(ADDRESS).sync().channel();
        channel.writeAndFlush(wrappedBuffer(random(4 * MIB))).addListener(ChannelFutureListener.CLOSE);
        atServer.inactive.get();
        assertThat(atServer.take(4 * MIB)).isEqualTo(random(4 * MIB));
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "nio", "epoll"})
    void channelsCloseWithTheirLoop(String loops) throws Exception {
        connect(loops);
        pair.serverLoop.shutdownGracefully(0, 30, TimeUnit.SECONDS).sync();
        assertThat(listener.isOpen()).isFalse();
        assertThat(accepted.isOpen()).isFalse();
        atClient.inactive.get();
    }

    @Test
    void channelsCloseWithTheirNodeThoughNobodyReads() throws Exception {
        connect("default");
        listener.config().setAutoRead(false);
        accepted.config().setAutoRead(false);
        ChannelFuture written = client.writeAndFlush(direct(random(1))).sync();
        pair.server.close();
        listener.closeFuture().sync();
        atServer.inactive.get();
        atServer.take((int) atServer.bytesReceived());
        assertThat(written.channel().close().await().isSuccess()).isTrue();
    }

    @Test
    void closingWithBytesUnreadAndUnsentFreesThem() throws Exception {
        connect("default");
        accepted.eventLoop().submit(() -> accepted.config().setAutoRead(false)).sync();
        ChannelFuture written = client.writeAndFlush(direct(new byte[24 * MIB]));
        accepted.read();
        atServer.take(1);
        accepted.close().sync();
        assertThat(written.await().isSuccess()).isFalse();
        atClient.inactive.get();
        atServer.take(atServer.unread.stream().mapToInt(ByteBuf::readableBytes).sum());
    }

    @Test
    void aChannelMovesToAnotherLoop() throws Exception {
        connect("default");
        client.deregister().sync();
        accepted.writeAndFlush(direct(random(9))).sync();
        pair.serverLoop.register(client).sync();
        pair.clientLoop.shutdownGracefully(0, 30, TimeUnit.SECONDS).sync();
        assertThat(atClient.take(9)).isEqualTo(random(9));
        assertThat(client.isActive()).isTrue();
    }

    @Test
    void commonSocketOptionsAreTaken() throws Exception {
        connect("default");
        assertThat(client.config().setOption(ChannelOption.SO_KEEPALIVE, true)).isTrue();
        assertThat(client.config().setOption(ChannelOption.SO_SNDBUF, 4096)).isTrue();
        assertThat(client.config().getOptions())
                .containsEntry(ChannelOption.SO_KEEPALIVE, true)
                .containsEntry(ChannelOption.SO_SNDBUF, 4096)
                .containsKeys(ChannelOption.TCP_NODELAY, ChannelOption.SO_RCVBUF, ChannelOption.AUTO_READ);
        assertThat(client.config().setOption(ChannelOption.SO_BROADCAST, true)).isFalse();
        assertThat(listener.config().setOption(ChannelOption.SO_BACKLOG, 128)).isTrue();
        assertThat(listener.config().setOption(ChannelOption.SO_REUSEADDR, true))
                .isTrue();
    }
}
