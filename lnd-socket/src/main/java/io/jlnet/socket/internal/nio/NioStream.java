package io.jlnet.socket.internal.nio;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.cause.PeerFindings;
import io.jlnet.internal.runtime.jvm.BounceBuffer;
import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.lnet.LnetException;
import io.jlnet.rpc.Handler;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A non-blocking socket channel. */
final class NioStream extends Watched implements Stream {
    // The JDK reports only the one of these that suits the channel's state.
    private static final int WRITABLE = SelectionKey.OP_CONNECT | SelectionKey.OP_WRITE;

    final SocketChannel channel;
    IoThread.@Nullable Job reading;
    IoThread.@Nullable Job writing;

    private final IoThreads threads;
    private final Endpoint local;
    private final Endpoint remote;
    private final ByteBuffer[] readPair = new ByteBuffer[2];
    private final ByteBuffer[] writePair = new ByteBuffer[2];
    private @Nullable Handler handler;
    private @Nullable Runnable onClose;
    private boolean readSomething;

    NioStream(NioPoller poller, SocketChannel channel, Endpoint remote) throws IOException {
        super(poller.selector, channel);
        this.threads = poller.threads;
        this.channel = channel;
        this.local = Channels.toEndpoint(channel.getLocalAddress());
        this.remote = remote;
    }

    void onClose(Runnable action) {
        onClose = action;
    }

    @Override
    void dispatch() {
        if (handler != null && isReady(SelectionKey.OP_READ)) {
            handler.onReadable();
        }
        if (handler != null && isReady(WRITABLE)) {
            handler.onWritable();
        }
    }

    /** Calls the handler to read without a select, and returns whether it read anything. */
    boolean tryRead() {
        ready = SelectionKey.OP_READ;
        if (!isReady(SelectionKey.OP_READ)) {
            return false;
        }
        readSomething = false;
        dispatch();
        return readSomething;
    }

    @Override
    public void setHandler(Handler handler) {
        this.handler = handler;
    }

    @Override
    public void watchReads(boolean on) {
        want(SelectionKey.OP_READ, on);
    }

    @Override
    public void watchWrites(boolean on) {
        want(WRITABLE, on);
    }

    @Override
    public boolean finishConnect() throws LnetException {
        try {
            return channel.finishConnect();
        } catch (IOException e) {
            throw connectFailure(local, remote, e);
        }
    }

    static LnetException connectFailure(Endpoint from, Endpoint to, IOException cause) {
        Finding finding = explain(from, to, cause);
        return new LnetException(finding.reason(), finding.descr(), finding.diagnosis(), cause);
    }

    private static Finding explain(Endpoint from, Endpoint to, IOException cause) {
        String seen = "connecting gave '" + cause.getMessage() + "'";
        if (Errno.ECONNREFUSED.isRuledOutFor(cause, from.address())) {
            // That leaves ETIMEDOUT.
            return PeerFindings.filtered(to.dialledFrom(from), to.port(), seen);
        }
        if (cause instanceof ConnectException) {
            return PeerFindings.notListening(
                    to.toString(),
                    seen + ", so a host is there; a firewall that rejects the port can say the same",
                    "accept port (NodeBuilder.acceptPort, --accept-port)");
        }
        if (Errno.ENETUNREACH.caused(cause, from.address())) {
            return PeerFindings.noIpRoute(to.addressText(), seen + " after it had begun, so a router lacks the route");
        }
        return PeerCause.PEER_UNREACHABLE.broken(
                "nothing answers at " + to.dialledFrom(from),
                seen + ": either no host has the address, or a firewall or router rejects the connection",
                "check that the peer's host is up, and open TCP port " + to.port() + " in the firewalls");
    }

    @Override
    public int read(ByteBuffer to) throws IOException {
        return noted(to.isDirect() ? channel.read(to) : BounceBuffer.read(channel, to));
    }

    @Override
    public int read(ByteBuffer first, ByteBuffer second) throws IOException {
        readPair[0] = first;
        readPair[1] = second;
        try {
            return noted((int) channel.read(readPair));
        } finally {
            Arrays.fill(readPair, null);
        }
    }

    private int noted(int count) {
        readSomething |= count != 0;
        return count;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return from.isDirect() ? channel.write(from) : BounceBuffer.write(channel, from);
    }

    @Override
    public int write(ByteBuffer first, ByteBuffer second) throws IOException {
        writePair[0] = first;
        writePair[1] = second;
        try {
            return (int) channel.write(writePair);
        } finally {
            Arrays.fill(writePair, null);
        }
    }

    @Override
    public int write(FileSegment file, int offset, int count) throws IOException {
        return file.transferTo(offset, count, channel);
    }

    @Override
    public boolean lend(Copy copy) {
        if (copy.writes()) {
            writing = writing != null ? writing : new IoThread.Job(this, copy);
            return threads.start(writing);
        }
        reading = reading != null ? reading : new IoThread.Job(this, copy);
        return threads.start(reading);
    }

    @Override
    public void setTos(int tos) throws IOException {
        channel.setOption(StandardSocketOptions.IP_TOS, tos);
    }

    @Override
    public Endpoint local() {
        return local;
    }

    @Override
    public Endpoint remote() {
        return remote;
    }

    @Override
    public int sendBufferSize() {
        return bufferSize(StandardSocketOptions.SO_SNDBUF);
    }

    @Override
    public int receiveBufferSize() {
        return bufferSize(StandardSocketOptions.SO_RCVBUF);
    }

    /** The JDK halves what Linux reports; lctl and ss do not. */
    private int bufferSize(SocketOption<Integer> option) {
        try {
            return 2 * channel.getOption(option);
        } catch (IOException closed) {
            return 0;
        }
    }

    @Override
    public void discardOnClose() {
        try {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            // A FIN wakes kernel LNet. It notices a bare reset up to 12 s later, and takes our next dial for a
            // duplicate.
            if (channel.isConnected()) {
                channel.shutdownOutput();
            }
        } catch (IOException closed) {
            // Then there is nothing left to discard.
        }
    }

    @Override
    public void close() {
        leaveSelector();
        Channels.close(channel);
        if (reading != null || writing != null) {
            threads.releaseClosed();
        }
        if (onClose != null) {
            onClose.run();
            onClose = null;
        }
    }
}
