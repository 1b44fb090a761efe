package io.jlnet.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps what one channel receives. */
final class Recorder extends ChannelInboundHandlerAdapter {
    final CompletableFuture<SocketChannel> active = new CompletableFuture<>();
    final CompletableFuture<Void> inactive = new CompletableFuture<>();
    final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    final BlockingQueue<ByteBuf> unread = new LinkedBlockingQueue<>();
    private final List<ByteBuf> received = new CopyOnWriteArrayList<>();

    @Override
    public void channelActive(ChannelHandlerContext context) {
        active.complete((SocketChannel) context.channel());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        inactive.complete(null);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        received.add((ByteBuf) message);
        unread.add((ByteBuf) message);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        events.add(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        failure.complete(cause);
    }

    /** Waits for that many bytes, and releases their buffers. */
    byte[] take(int length) throws InterruptedException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (all.size() < length) {
            ByteBuf bytes = unread.take();
            all.writeBytes(ByteBufUtil.getBytes(bytes));
            assertThat(bytes.release()).isTrue();
        }
        return all.toByteArray();
    }

    long bytesNotCopied() {
        return received.stream()
                .filter(ChunkByteBuf.class::isInstance)
                .mapToLong(ByteBuf::writerIndex)
                .sum();
    }

    long bytesReceived() {
        return received.stream().mapToLong(ByteBuf::writerIndex).sum();
    }
}
