package io.jlnet.socket.internal.nio;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A busy socket is hidden from the selector, and none of its bytes is overlooked for that. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NioPollerTest implements Stream.Handler {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private NioSockets sockets;
    private NioPoller poller;
    private ServerSocket server;
    private Stream stream;
    private Socket peer;
    private int unread;

    @BeforeEach
    void makeASocketBusy() throws IOException {
        sockets = NioSockets.open(new EventLoop(0, new SplittableRandom(1)));
        poller = (NioPoller) sockets.poller();
        server = new ServerSocket(0, 8, LOOPBACK);
        stream = dial();
        peer = server.accept();
        peer.setTcpNoDelay(true);
        assertThat(stream.finishConnect()).isTrue();
        stream.watchReads(true);
        passAByte(poller::poll);
        passAByte(poller::poll);
        for (int i = 0; i < NioPoller.HITS_BEFORE_BYPASS; i++) {
            assertThat(isHidden()).isFalse();
            passAByte(poller::pollRecent);
        }
        assertThat(isHidden()).isTrue();
    }

    @AfterEach
    void close() throws IOException {
        stream.close();
        peer.close();
        server.close();
        sockets.close();
    }

    @Test
    void aFullPollReadsIt() throws IOException {
        passAByte(poller::poll);

        assertThat(isHidden()).isTrue();
    }

    @Test
    void itEndsASleep() throws IOException {
        assertThat(poller.arm()).isTrue();
        peer.getOutputStream().write(1);

        poller.await(TimeUnit.HOURS.toNanos(1));

        assertThat(poller.arm()).isFalse();
    }

    @Test
    void itIsShownAgainOnceQuiet() {
        for (int i = 0; i < 100; i++) {
            poller.poll();
        }

        assertThat(isHidden()).isFalse();
    }

    @Test
    void itIsShownAgainWhenAnotherSocketIsReady() throws IOException {
        Stream other = dial();
        server.accept().close();
        other.watchWrites(true);

        assertThat(poller.poll()).isOne();

        assertThat(isHidden()).isFalse();
        other.close();
    }

    private Stream dial() throws IOException {
        Stream dialled = sockets.dial(LOOPBACK, false, new Endpoint(LOOPBACK, server.getLocalPort()), -1);
        dialled.setHandler(this);
        return dialled;
    }

    private void passAByte(Runnable look) throws IOException {
        peer.getOutputStream().write(1);
        unread++;
        while (unread > 0 && !Thread.currentThread().isInterrupted()) {
            look.run();
        }
    }

    private boolean isHidden() {
        return poller.selector.keys().stream().noneMatch(key -> (key.interestOps() & SelectionKey.OP_READ) != 0);
    }

    @Override
    public void onReadable() {
        try {
            unread -= stream.read(ByteBuffer.allocate(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void onWritable() {}
}
