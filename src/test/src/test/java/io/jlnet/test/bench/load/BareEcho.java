package io.jlnet.test.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The control for {@link PeerScaling}: a server that makes a node's system calls, and does nothing else. */
final class BareEcho {
    private static final int ACK_SIZE = 96;
    private static final int PUT_SIZE = ACK_SIZE + PeerScaling.SIZE;

    private final ByteBuffer bytes = ByteBuffer.allocateDirect(2 * PUT_SIZE);
    private final Consumer<SelectionKey> answer = this::answer;
    private final Selector server;

    private BareEcho() throws IOException {
        server = Selector.open();
    }

    /** Returns one exchange for each peer of a new server. */
    static List<LongSupplier> connect(int count) throws IOException {
        BareEcho echo = new BareEcho();
        List<LongSupplier> peers = new ArrayList<>();
        try (ServerSocketChannel port = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
            port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            for (int i = 0; i < count; i++) {
                SocketChannel peer = SocketChannel.open(StandardProtocolFamily.INET);
                peer.connect(port.getLocalAddress());
                Selector own = Selector.open();
                watch(peer, own);
                watch(port.accept(), echo.server);
                peers.add(() -> echo.exchange(peer, own));
            }
        }
        return peers;
    }

    private static void watch(SocketChannel channel, Selector selector) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        channel.register(selector, SelectionKey.OP_READ);
    }

    private long exchange(SocketChannel peer, Selector own) {
        try {
            long worked = 0;
            peer.write(bytes.clear().limit(PUT_SIZE));
            do {
                long start = System.nanoTime();
                worked += server.selectNow(answer) > 0 ? System.nanoTime() - start : 0;
            } while (own.selectNow(key -> {}) == 0);
            peer.read(bytes.clear());
            return worked;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void answer(SelectionKey key) {
        try {
            SocketChannel channel = (SocketChannel) key.channel();
            channel.read(bytes.clear());
            channel.write(bytes.clear().limit(ACK_SIZE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
