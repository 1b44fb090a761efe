package io.jlnet.netty;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.channel.FileRegion;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketChannelConfig;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ConnectionPendingException;
import java.nio.channels.NotYetConnectedException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A socket channel over a stream. The node's loop only wakes it; all its work is done on its own event loop. */
final class StreamChannel extends AbstractChannel implements SocketChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(false, 16);

    private record Attempt(InetSocketAddress address, CompletableFuture<Stream> stream, ChannelPromise promise) {}

    private record Connection(Stream stream, StreamReader reader, StreamWriter writer) {}

    private final Runnable clearReadPending = this::clearReadPending;
    private final StreamChannelConfig config = new StreamChannelConfig(this, clearReadPending);
    private final Node node;
    private final Registration registration;
    private final @Nullable Dialer dialer;

    private volatile @Nullable Connection connection;
    private volatile @Nullable InetSocketAddress local;
    private volatile @Nullable InetSocketAddress remote;
    private volatile boolean open = true;
    private volatile boolean outputShutdown;
    private volatile boolean readPending;
    private volatile boolean mayHaveRoom;
    private volatile @Nullable LnetException failure;
    private @Nullable Attempt attempt;
    private boolean waitingForRoom;
    private boolean reading;
    private boolean lingering;

    StreamChannel(Node node, Dialer dialer) {
        super(null);
        this.node = node;
        this.registration = new Registration(this, node, this::work, this::doClose);
        this.dialer = dialer;
    }

    StreamChannel(Node node, ServerSocketChannel parent, Stream accepted) {
        super(parent);
        this.node = node;
        this.registration = new Registration(this, node, this::work, this::doClose);
        this.dialer = null;
        attach(accepted, Addresses.of(accepted.peer(), accepted.peerPort()));
    }

    private void attach(Stream stream, InetSocketAddress peer) {
        local = Addresses.of(stream.local(), stream.localPort());
        remote = peer;
        connection = new Connection(
                stream, new StreamReader(this, stream), new StreamWriter(stream, unsafe().outboundBuffer()));
        stream.setListener(new Waker());
    }

    private void work() {
        if (attempt != null && attempt.stream.isDone()) {
            finishConnect(attempt);
        }
        Connection now = connection;
        if (now == null || lingering) {
            return;
        }
        LnetException broken = failure;
        read(now.reader, broken != null);
        if (mayHaveRoom) {
            mayHaveRoom = false;
            waitingForRoom = false;
            ((StreamUnsafe) unsafe()).flush0();
        }
        if (broken != null && open && !lingering) {
            pipeline().fireExceptionCaught(broken);
            unsafe().close(unsafe().voidPromise());
        }
    }

    /** As with epoll, the last bytes of a broken connection are delivered without being asked for. */
    private void read(StreamReader reader, boolean toTheEnd) {
        reading = true;
        try {
            while ((readPending || toTheEnd) && !reader.isShutdown() && reader.hasBytes()) {
                reader.read(clearReadPending);
                if (!toTheEnd) {
                    break;
                }
            }
            reader.finishIfEnded();
        } catch (RuntimeException | OutOfMemoryError e) {
            pipeline().fireExceptionCaught(e);
            unsafe().close(unsafe().voidPromise());
        } finally {
            reading = false;
        }
        if (readPending && reader.hasBytes()) {
            registration.wake();
        }
    }

    private void clearReadPending() {
        readPending = false;
    }

    private void finishConnect(Attempt ended) {
        attempt = null;
        Throwable cause = ended.stream.handle((stream, failed) -> failed).join();
        if (cause != null) {
            ended.promise.tryFailure(Dialer.asSocketFailure(cause, ended.address));
            unsafe().close(unsafe().voidPromise());
            return;
        }
        attach(ended.stream.join(), ended.address);
        boolean wanted = ended.promise.trySuccess();
        pipeline().fireChannelActive();
        if (!wanted) {
            unsafe().close(unsafe().voidPromise());
        }
    }

    @Override
    protected void doBeginRead() {
        readPending = true;
        if (connection != null && !reading) {
            registration.wake();
        }
    }

    @Override
    protected Object filterOutboundMessage(Object message) {
        if (message instanceof ByteBuf || message instanceof FileRegion) {
            return message;
        }
        throw new UnsupportedOperationException(
                "unsupported message type: " + message.getClass().getName() + " (expected: ByteBuf, FileRegion)");
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer messages) throws Exception {
        Connection now = Objects.requireNonNull(connection);
        for (int turns = config.getWriteSpinCount(); !messages.isEmpty() && !waitingForRoom; turns--) {
            if (turns == 0) {
                wakeToWrite();
                break;
            }
            waitingForRoom = !now.writer.write();
        }
        if (!isOutputShutdown()) {
            now.stream.flush();
        }
    }

    private void wakeToWrite() {
        mayHaveRoom = true;
        registration.wake();
    }

    @Override
    protected void doShutdownOutput() {
        outputShutdown = true;
        Objects.requireNonNull(connection).stream.shutdownOutput();
    }

    @Override
    protected void doClose() {
        if (!open) {
            return;
        }
        open = false;
        registration.deregister();
        Attempt pending = attempt;
        attempt = null;
        if (pending != null) {
            pending.stream.cancel(false);
            var unused = pending.stream.thenAccept(Stream::close);
            pending.promise.tryFailure(new ClosedChannelException());
        }
        Connection now = connection;
        if (now != null) {
            now.reader.stop();
            if (config.getSoLinger() == 0) {
                Linger.reset(now.stream, node.loop());
            } else {
                now.stream.close();
            }
        }
    }

    @Override
    protected void doDisconnect() {
        doClose();
    }

    /** The node chooses the interface for each message, so a client's own address has no effect. */
    @Override
    protected void doBind(SocketAddress address) {
        if (connection != null) {
            throw new AlreadyConnectedException();
        }
        local = Addresses.resolved(address);
    }

    @Override
    protected void doRegister() {
        registration.register();
    }

    @Override
    protected void doDeregister() {
        registration.deregister();
    }

    @Override
    public ChannelFuture shutdownInput() {
        return shutdownInput(newPromise());
    }

    @Override
    public ChannelFuture shutdownInput(ChannelPromise promise) {
        return shutdown(true, false, promise);
    }

    @Override
    public ChannelFuture shutdownOutput() {
        return shutdownOutput(newPromise());
    }

    @Override
    public ChannelFuture shutdownOutput(ChannelPromise promise) {
        return shutdown(false, true, promise);
    }

    @Override
    public ChannelFuture shutdown() {
        return shutdown(newPromise());
    }

    @Override
    public ChannelFuture shutdown(ChannelPromise promise) {
        return shutdown(true, true, promise);
    }

    private ChannelFuture shutdown(boolean input, boolean output, ChannelPromise promise) {
        if (!eventLoop().inEventLoop()) {
            eventLoop().execute(() -> {
                var unused = shutdown(input, output, promise);
            });
            return promise;
        }
        Connection now = connection;
        if (now == null || !open) {
            promise.tryFailure(open ? new NotYetConnectedException() : new ClosedChannelException());
            return promise;
        }
        if (input) {
            now.reader.shutdown();
            registration.wake();
        }
        if (output) {
            ((StreamUnsafe) unsafe()).shutdownOutput(promise);
        } else {
            promise.trySuccess();
        }
        return promise;
    }

    @Override
    public boolean isInputShutdown() {
        Connection now = connection;
        return now == null || !open || now.reader.isShutdown();
    }

    @Override
    public boolean isOutputShutdown() {
        return outputShutdown || !isActive();
    }

    @Override
    public boolean isShutdown() {
        return isInputShutdown() && isOutputShutdown();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open && connection != null;
    }

    @Override
    public SocketChannelConfig config() {
        return config;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }

    @Override
    public ServerSocketChannel parent() {
        return (ServerSocketChannel) super.parent();
    }

    @Override
    public @Nullable InetSocketAddress localAddress() {
        return local;
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return remote;
    }

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return local;
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return remote;
    }

    @Override
    protected boolean isCompatible(EventLoop loop) {
        return true;
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new StreamUnsafe();
    }

    private final class StreamUnsafe extends AbstractUnsafe {
        @Override
        public void connect(SocketAddress to, @Nullable SocketAddress from, ChannelPromise promise) {
            if (promise.isDone() || !ensureOpen(promise)) {
                return;
            }
            if (dialer == null || connection != null || attempt != null) {
                promise.tryFailure(
                        attempt == null ? new AlreadyConnectedException() : new ConnectionPendingException());
                return;
            }
            try {
                InetSocketAddress address = Addresses.resolved(to);
                CompletableFuture<Stream> stream = dialer.dial(address, config.getConnectTimeoutMillis());
                attempt = new Attempt(address, stream, promise);
                var unused = stream.whenComplete((opened, failed) -> registration.wake());
            } catch (Exception e) {
                promise.tryFailure(e);
                close(voidPromise());
                return;
            }
            if (!promise.isVoid()) {
                var unused = promise.addListener(ended -> {
                    if (ended.isCancelled()) {
                        close(voidPromise());
                    }
                });
            }
        }

        @Override
        protected @Nullable Executor prepareToClose() {
            Connection now = connection;
            if (now == null || !open || config.getSoLinger() <= 0 || eventLoop().isShuttingDown()) {
                return null;
            }
            lingering = true;
            now.reader.stop();
            return Linger.afterDelivery(now.stream, config.getSoLinger(), eventLoop());
        }

        @Override
        protected void flush0() {
            if (!waitingForRoom) {
                super.flush0();
            }
        }
    }

    private final class Waker implements StreamListener {
        @Override
        public void onReadable(Stream stream) {
            registration.wake();
        }

        @Override
        public void onWritable(Stream stream) {
            wakeToWrite();
        }

        @Override
        public void onFailure(Stream stream, LnetException cause) {
            failure = cause;
            registration.wake();
        }
    }
}
