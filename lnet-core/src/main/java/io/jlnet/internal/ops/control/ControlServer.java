package io.jlnet.internal.ops.control;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.runtime.jvm.BounceBuffer;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's control socket. Each client has a thread, so none holds up another or the node's loop. */
public final class ControlServer implements AutoCloseable {
    static final int MAX_CLIENTS = 64;

    private static final Logger LOG = LoggerFactory.getLogger(ControlServer.class);
    private static final Duration BIND_TIMEOUT = Duration.ofSeconds(10);
    private static final long CLOSE_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long ACCEPT_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Runs a socket's commands. */
    public interface Handler {
        Reply execute(Request request);

        void close();
    }

    private final Path socket;
    private final ServerSocketChannel listener;
    private final Handler commands;
    private final int owner;
    private final NodeThreads threads;
    private final Thread acceptor;
    /** Oldest first. */
    private final List<ControlSession> sessions = new CopyOnWriteArrayList<>();

    /** The link to a named socket, by which jlnetctl finds the node. */
    private @Nullable Path link;

    private volatile @Nullable List<UserPrincipal> users;

    private ControlServer(Path socket, ServerSocketChannel listener, Handler commands, NodeThreads threads)
            throws IOException {
        this.threads = threads;
        this.acceptor = threads.forNode("jlnet-control", this::acceptAll);
        this.socket = socket;
        this.listener = listener;
        this.commands = commands;
        this.owner = SocketFiles.attribute(socket, "uid");
    }

    /** A look-up loads the name service's libraries and may block, which a socket that nobody asked for must not cause. */
    private List<UserPrincipal> users() throws IOException {
        List<UserPrincipal> known = users;
        if (known == null) {
            known = List.of(SocketFiles.principal(owner), SocketFiles.principal(0));
            users = known;
        }
        return known;
    }

    /** Opens the socket of a node that is embedded in an application. */
    public static ControlServer open(ManagedNode node, Path socket) throws LnetException {
        return open(new LazyCommands(node), socket, node.threads());
    }

    /** Opens an embedded node's socket, if any. The default one may be another node's, and then it takes a private one. */
    public static @Nullable ControlServer openFor(
            ManagedNode node, @Nullable Path named, boolean listed, boolean isDefault) throws LnetException {
        if (named == null) {
            return listed ? openPrivate(node) : null;
        }
        try {
            ControlServer server = open(node, named);
            if (listed) {
                server.list();
            }
            return server;
        } catch (LnetException e) {
            ControlServer own = listed && isDefault && e.reason() == Reason.PORT_IN_USE ? openPrivate(node) : null;
            if (own == null) {
                throw e;
            }
            LOG.info("Another node has {}, so name this one with 'jlnetctl --node'", named);
            return own;
        }
    }

    /** Opens a socket of the node's own in the {@link NodeFolder}. Returns null if it cannot. */
    private static @Nullable ControlServer openPrivate(ManagedNode node) {
        try {
            return listen(new LazyCommands(node), NodeFolder.newEntry(), node.threads(), false);
        } catch (RejectedExecutionException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            LOG.debug("jlnetctl will not list this node: {}", e.toString());
            return null;
        }
    }

    /** Enters a named socket in the {@link NodeFolder}, if it can. */
    public synchronized void list() {
        try {
            link = NodeFolder.link(socket.toAbsolutePath());
        } catch (IOException | RuntimeException e) {
            LOG.debug("jlnetctl will not list this node: {}", e.toString());
        }
    }

    /** Opens the socket, in place of one whose node has gone. */
    public static ControlServer open(Handler commands, Path socket) throws LnetException {
        return open(commands, socket, NodeThreads.DEFAULT);
    }

    private static ControlServer open(Handler commands, Path socket, NodeThreads threads) throws LnetException {
        BounceBuffer.prepare();
        try {
            SocketFiles.prepareFolder(socket);
            LockFile lock = LockFile.take(socket, ".lock", BIND_TIMEOUT);
            try (lock) {
                removeStale(socket);
                return listen(commands, socket, threads, true);
            }
        } catch (LnetException e) {
            throw e;
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot open the control socket " + socket + ": " + e, e);
        }
    }

    private static void removeStale(Path socket) throws IOException {
        if (Files.exists(socket, LinkOption.NOFOLLOW_LINKS)) {
            try (SocketChannel live = ControlClient.connect(socket)) {
                if (live != null) {
                    throw new LnetException(Reason.PORT_IN_USE, "a node is already running at " + socket);
                }
            }
            Files.deleteIfExists(socket);
        }
    }

    private static ControlServer listen(Handler commands, Path socket, NodeThreads threads, boolean askedFor)
            throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), 2 * MAX_CLIENTS);
            // Whoever connects before this still has to pass the check of credentials.
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-------"));
            ControlServer server = new ControlServer(socket, listener, commands, threads);
            if (askedFor) {
                // Later there may be no descriptor left for the look-up.
                server.users();
            }
            server.acceptor.start();
            return server;
        } catch (RejectedExecutionException e) {
            try (listener) {
                Files.deleteIfExists(socket);
            }
            throw e;
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    private void acceptAll() {
        boolean failing = false;
        while (listener.isOpen()) {
            try {
                accept();
                failing = false;
            } catch (IOException | RuntimeException | Error e) {
                if (listener.isOpen() && !failing) {
                    warn(e);
                }
                failing = true;
                LockSupport.parkNanos(listener.isOpen() ? ACCEPT_RETRY_NANOS : 0);
            }
        }
    }

    private void warn(Throwable cause) {
        HeapReserve.awaitRoom();
        try {
            LOG.warn("Cannot accept commands on {}: {}", socket, cause.getMessage());
        } catch (RuntimeException | Error e) {
            // A failure to log must not stop the acceptor.
        }
    }

    private void accept() throws IOException {
        SocketChannel client = listener.accept();
        try {
            HeapReserve.awaitRoom();
            admit(client);
        } catch (IOException | RuntimeException | Error e) {
            client.close();
            throw e;
        }
    }

    private void admit(SocketChannel client) throws IOException {
        sessions.removeIf(ControlSession::isOver);
        for (ControlSession session : List.copyOf(sessions)) {
            if (sessions.size() >= MAX_CLIENTS && session.dropIfWaiting()) {
                sessions.remove(session);
            }
        }
        // A client beyond the limit only gets an error, and is the first to be dropped for the next.
        Function<Request, Reply> handler = sessions.size() < MAX_CLIENTS
                ? commands::execute
                : request -> Reply.failed(
                        Problem.of(Reason.QUEUE_FULL, "the node is busy with " + MAX_CLIENTS + " commands"));
        // A waiting accept reserves a descriptor. When none is free, wake it to take this client's before TCP does.
        sessions.add(ControlSession.start(client, users(), handler, () -> LockSupport.unpark(acceptor), threads));
    }

    /** Removes the socket, so that another node can take its place. Commands under way carry on. */
    public synchronized void stopListening() {
        if (listener.isOpen()) {
            // Delete before closing: once the socket is closed, the file may belong to a new node.
            try (listener) {
                Files.deleteIfExists(socket);
                if (link != null) {
                    Files.deleteIfExists(link);
                }
            } catch (IOException e) {
                LOG.warn("Cannot remove {}: {}", socket, e.toString());
            }
        }
    }

    /** Removes the socket, gives commands under way a moment to answer, and drops the clients. */
    @Override
    public void close() {
        stopListening();
        commands.close();
        long deadline = System.nanoTime() + CLOSE_TIMEOUT_NANOS;
        try {
            TimeUnit.NANOSECONDS.timedJoin(acceptor, CLOSE_TIMEOUT_NANOS);
            for (ControlSession session : sessions) {
                session.finishBy(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            sessions.forEach(ControlSession::drop);
        }
    }
}
