package io.jlnet.socket.internal.nio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.LnetException;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class NioSocketsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final long AN_HOUR = TimeUnit.HOURS.toNanos(1);

    private final List<String> events = new ArrayList<>();
    private NioSockets sockets;
    private ServerSocket server;

    @BeforeEach
    void open() throws IOException {
        sockets = NioSockets.open(new EventLoop(0, new SplittableRandom(1)));
        server = new ServerSocket(0, 8, LOOPBACK);
        server.setReceiveBufferSize(4096);
    }

    @AfterEach
    void close() throws IOException {
        sockets.close();
        server.close();
    }

    private Stream dial(boolean fromLowPort) throws LnetException {
        Stream stream = sockets.dial(LOOPBACK, fromLowPort, new Endpoint(LOOPBACK, server.getLocalPort()), 32);
        stream.setHandler(new Stream.Handler() {
            @Override
            public void onReadable() {
                events.add("readable");
            }

            @Override
            public void onWritable() {
                events.add("writable");
            }
        });
        stream.watchWrites(true);
        sockets.poller().await(AN_HOUR);
        return stream;
    }

    @Test
    void awaitHandlesNothingAndLeavesItsFindsToThePoll() throws Exception {
        Stream stream = dial(false);
        assertThat(events).isEmpty();
        assertThat(sockets.poller().arm()).isFalse();

        assertThat(sockets.poller().poll()).isOne();

        assertThat(events).containsExactly("writable");
        assertThat(stream.finishConnect()).isTrue();
        stream.close();
    }

    @Test
    void aStreamClosedAfterTheSelectHearsNoMoreAndItsPeerSeesTheEnd() throws Exception {
        Stream stream = dial(false);
        try (Socket accepted = server.accept()) {
            stream.close();
            sockets.poller().poll();
            sockets.releaseClosed();

            assertThat(events).isEmpty();
            assertThat(accepted.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void anAbortiveCloseResetsAndDropsWhatWasNotSent() throws Exception {
        Stream stream = dial(false);
        try (Socket accepted = server.accept()) {
            stream.finishConnect();
            int written = stream.write(ByteBuffer.allocateDirect(16 << 20));
            stream.discardOnClose();
            stream.close();
            sockets.releaseClosed();

            ByteArrayOutputStream arrived = new ByteArrayOutputStream();
            assertThatThrownBy(() -> accepted.getInputStream().transferTo(arrived))
                    .isInstanceOf(SocketException.class);
            assertThat(arrived.size()).isLessThan(written);
        }
    }

    @Test
    void anAbortiveCloseOfAnIdleStreamShowsAsItsEnd() throws Exception {
        Stream stream = dial(false);
        try (Socket accepted = server.accept()) {
            stream.finishConnect();
            stream.discardOnClose();
            stream.close();
            sockets.releaseClosed();

            assertThat(accepted.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aWakeUpOutlastsAPoll() {
        sockets.poller().wake();
        sockets.poller().poll();

        sockets.poller().await(AN_HOUR);

        assertThat(sockets.poller().arm()).isTrue();
    }

    @Test
    void dialsFromLowPortsAndSkipsOneThatIsTaken() throws Exception {
        assumeTrue(sockets.mayBindLowPorts(LOOPBACK), "this process may not bind low ports");
        Stream first = dial(true);
        NioSockets neighbour = NioSockets.open(new EventLoop(0, new SplittableRandom(1)));

        Stream second = neighbour.dial(LOOPBACK, true, first.remote(), -1);

        assertThat(first.local().port()).isBetween(513, 1023);
        assertThat(second.local().port()).isBetween(512, first.local().port() - 1);
        first.close();
        second.close();
        neighbour.close();
    }

    @Test
    void aDialTakesThePortOfAStreamThatWasClosedInTheSameStep() throws Exception {
        assumeTrue(sockets.mayBindLowPorts(LOOPBACK), "this process may not bind low ports");
        Stream first = dial(true);
        first.discardOnClose();
        first.close();

        Stream second = sockets.dial(LOOPBACK, true, first.remote(), -1);

        assertThat(second.local().port()).isGreaterThanOrEqualTo(first.local().port());
        second.close();
    }
}
