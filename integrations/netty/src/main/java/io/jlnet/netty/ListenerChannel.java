package io.jlnet.netty;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamServer;
import io.netty.channel.AbstractServerChannel;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.ServerSocketChannelConfig;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.AlreadyBoundException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server socket channel over a stream port. */
final class ListenerChannel extends AbstractServerChannel implements ServerSocketChannel {
    private final ListenerChannelConfig config = new ListenerChannelConfig(this, () -> this.readPending = false);
    private final Node node;
    private final StreamEndpoint endpoint;
    private final Registration registration;

    private volatile @Nullable InetSocketAddress local;
    private volatile boolean open = true;
    private volatile boolean readPending;
    private @Nullable StreamServer server;
    private @Nullable CompletableFuture<Stream> next;

    ListenerChannel(Node node, StreamEndpoint endpoint) {
        this.node = node;
        this.endpoint = endpoint;
        this.registration = new Registration(this, node, this::accept, this::doClose);
    }

    @Override
    protected void doBind(SocketAddress address) throws BindException {
        if (server != null) {
            throw new AlreadyBoundException();
        }
        InetSocketAddress wanted = Addresses.resolved(address);
        Nid nid = Addresses.listeningAt(wanted.getAddress(), node.nids());
        try {
            StreamServer bound = wanted.getPort() == 0 ? listenOnAny(nid) : endpoint.listen(wanted.getPort());
            server = bound;
            local = Addresses.of(nid, bound.port());
        } catch (LnetException e) {
            BindException failure = new BindException(e.getLocalizedMessage());
            failure.initCause(e);
            throw failure;
        }
    }

    private StreamServer listenOnAny(Nid nid) throws LnetException {
        try {
            return endpoint.listen(Math.max(nid.port(), 0));
        } catch (LnetException e) {
            if (e.reason() != Reason.PORT_IN_USE) {
                throw e;
            }
            return endpoint.listen(0);
        }
    }

    @Override
    protected void doBeginRead() {
        readPending = true;
        registration.wake();
    }

    @SuppressWarnings("deprecation") // Netty has deprecated the handle, yet gives a channel no other.
    private void accept() {
        Stream stream = readPending ? poll() : null;
        if (stream == null) {
            return;
        }
        RecvByteBufAllocator.Handle handle = unsafe().recvBufAllocHandle();
        handle.reset(config);
        while (stream != null) {
            readPending = false;
            handle.incMessagesRead(1);
            pipeline().fireChannelRead(new StreamChannel(node, this, stream));
            stream = handle.continueReading() ? poll() : null;
        }
        handle.readComplete();
        pipeline().fireChannelReadComplete();
    }

    /** Returns null if no stream waits; the channel is then woken when one does. */
    private @Nullable Stream poll() {
        if (server == null || !open) {
            return null;
        }
        CompletableFuture<Stream> first = next;
        if (first == null) {
            first = server.accept();
            next = first;
            var unused = first.whenComplete((stream, failure) -> registration.wake());
        }
        if (!first.isDone()) {
            return null;
        }
        next = null;
        if (first.isCompletedExceptionally()) {
            unsafe().close(unsafe().voidPromise());
            return null;
        }
        return first.join();
    }

    @Override
    protected void doClose() {
        if (!open) {
            return;
        }
        open = false;
        registration.deregister();
        if (server != null) {
            server.close();
        }
        if (next != null) {
            var unused = next.thenAccept(stream -> {
                stream.reset();
                stream.close();
            });
        }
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
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open && local != null;
    }

    @Override
    public ServerSocketChannelConfig config() {
        return config;
    }

    @Override
    public @Nullable InetSocketAddress localAddress() {
        return local;
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return null;
    }

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return local;
    }

    @Override
    protected boolean isCompatible(EventLoop loop) {
        return true;
    }
}
