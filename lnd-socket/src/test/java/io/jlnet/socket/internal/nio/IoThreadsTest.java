package io.jlnet.socket.internal.nio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class IoThreadsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final List<Thread> threads = new ArrayList<>();
    private final List<Socket> peers = new ArrayList<>();
    private boolean refusesThreads;
    private NioSockets sockets;
    private ServerSocket server;

    /** Reads until it has a byte, or is recalled. */
    private final class OneByte implements Copy {
        final Stream stream;
        final Socket peer;
        final Semaphore waits = new Semaphore(0);
        final Semaphore returns = new Semaphore(0);
        volatile Thread thread;
        private boolean recalled;

        OneByte() throws IOException {
            stream = sockets.dial(LOOPBACK, false, new Endpoint(LOOPBACK, server.getLocalPort()), -1);
            peer = server.accept();
            peers.add(peer);
            assertThat(stream.finishConnect()).isTrue();
        }

        OneByte lend() throws InterruptedException {
            assertThat(stream.lend(this)).isTrue();
            waits.acquire();
            return this;
        }

        void finish() throws IOException, InterruptedException {
            peer.getOutputStream().write(1);
            returns.acquire();
        }

        synchronized void recall() {
            recalled = true;
        }

        @Override
        public boolean writes() {
            return false;
        }

        @Override
        public synchronized Next step(Scratch scratch, long now) {
            thread = Thread.currentThread();
            try {
                if (recalled || stream.read(scratch.bytes().clear()) > 0) {
                    return Next.RETURN;
                }
            } catch (IOException e) {
                throw new AssertionError(e);
            }
            waits.release();
            return Next.WAIT;
        }

        @Override
        public void tellLoop() {
            returns.release();
        }
    }

    @BeforeEach
    void open() throws IOException {
        sockets = NioSockets.open(new EventLoop(0, new SplittableRandom(1), new NodeThreads(work -> {
            if (refusesThreads) {
                return null;
            }
            threads.add(new Thread(work));
            return threads.get(threads.size() - 1);
        })));
        sockets.limitIoThreads(2);
        server = new ServerSocket(0, 8, LOOPBACK);
    }

    @AfterEach
    void noThreadOutlivesTheSockets() throws IOException {
        sockets.close();
        server.close();
        for (Socket peer : peers) {
            peer.close();
        }
        assertThat(threads).noneMatch(Thread::isAlive);
    }

    @Test
    void aThreadStartsOnlyWhenAllAreBusyAndTheyShareTheWork() throws Exception {
        new OneByte().lend().finish();
        new OneByte().lend().finish();
        assertThat(threads).hasSize(1);

        List<OneByte> copies =
                List.of(new OneByte().lend(), new OneByte().lend(), new OneByte().lend(), new OneByte().lend());

        assertThat(threads).hasSize(2).allMatch(thread -> thread.getName().equals("jlnet-io"));
        assertThat(copies).filteredOn(copy -> copy.thread == threads.get(0)).hasSize(2);
        assertThat(sockets.poller().isInBulk()).isTrue();
        for (OneByte copy : copies) {
            copy.finish();
        }
    }

    @Test
    void closingAStreamThatAThreadWatchesResetsItAndEndsItsJob() throws Exception {
        OneByte other = new OneByte().lend();
        for (int i = 0; i < 50; i++) {
            OneByte copy = new OneByte().lend();
            copy.recall();
            copy.stream.discardOnClose();
            copy.stream.close();

            copy.returns.acquire();
            assertThatThrownBy(() -> {
                        for (int tries = 0; tries < 1000; tries++) {
                            copy.peer.getOutputStream().write(1);
                            Thread.sleep(1);
                        }
                    })
                    .isInstanceOf(SocketException.class);
        }
        other.finish();
    }

    @Test
    void withoutAThreadNothingIsLent() throws Exception {
        refusesThreads = true;
        OneByte copy = new OneByte();

        assertThat(copy.stream.lend(copy)).isFalse();
    }
}
