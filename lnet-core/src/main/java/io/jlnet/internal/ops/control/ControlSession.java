package io.jlnet.internal.ops.control;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client of a control socket: one request and its reply, on a thread of its own. */
final class ControlSession {
    private static final Logger LOG = LoggerFactory.getLogger(ControlSession.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_UNAUTHORIZED_BYTES = 64 << 10;

    private enum State {
        READING,
        EXECUTING,
        WRITING,
        DROPPED
    }

    private final SocketChannel client;
    private final List<UserPrincipal> users;
    private final Function<Request, Reply> handler;
    private final Runnable onClosed;
    private final Thread thread;
    private final AtomicReference<State> state = new AtomicReference<>(State.READING);

    private ControlSession(
            SocketChannel client,
            List<UserPrincipal> users,
            Function<Request, Reply> handler,
            Runnable onClosed,
            NodeThreads threads) {
        this.thread = threads.forNode("jlnet-control-client", this::serve);
        this.onClosed = onClosed;
        this.client = client;
        this.users = users;
        this.handler = handler;
    }

    static ControlSession start(
            SocketChannel client,
            List<UserPrincipal> users,
            Function<Request, Reply> handler,
            Runnable onClosed,
            NodeThreads threads) {
        ControlSession session = new ControlSession(client, users, handler, onClosed, threads);
        session.thread.start();
        return session;
    }

    private void serve() {
        try (client;
                LineChannel line = new LineChannel(client)) {
            Reply reply = answer(line);
            state.set(State.WRITING);
            line.writeJson(reply.toTree(), TIMEOUT);
        } catch (IOException e) {
            LOG.debug("A control client went away: {}", e.toString());
        } catch (RuntimeException | Error e) {
            HeapReserve.awaitRoom();
            LOG.warn("Cannot answer a control client", e);
        }
        onClosed.run();
    }

    private Reply answer(LineChannel line) throws IOException {
        boolean allowed = users.contains(
                client.getOption(ExtendedSocketOptions.SO_PEERCRED).user());
        Request request;
        try {
            Reader json = line.reader(allowed ? Request.MAX_BYTES : MAX_UNAUTHORIZED_BYTES, TIMEOUT);
            if (!allowed) {
                skipRest(json);
                return Reply.failed(Problem.of(Reason.NOT_ALLOWED, "only the node's owner and root may control it"));
            }
            request = read(json);
        } catch (OutOfMemoryError e) {
            HeapReserve.awaitRoom();
            return Reply.failed(Problem.of(e));
        } catch (IllegalArgumentException e) {
            return Reply.failed(Problem.of(Reason.PROTOCOL_ERROR, String.valueOf(e.getMessage())));
        }
        if (!state.compareAndSet(State.READING, State.EXECUTING)) {
            throw new IOException("dropped to make room");
        }
        return handler.apply(request);
    }

    private static Request read(Reader json) throws IOException {
        try {
            return Request.fromJson(json);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            skipRest(json);
            throw e;
        }
    }

    /** Reads the rest of the request, or the client would get a connection reset instead of the error. */
    private static void skipRest(Reader json) throws IOException {
        json.transferTo(Writer.nullWriter());
    }

    boolean isOver() {
        return !thread.isAlive();
    }

    /**
     * Drops the client if the session is reading or writing, and returns whether it did. A command is never
     * interrupted.
     */
    boolean dropIfWaiting() {
        boolean waiting = state.compareAndSet(State.READING, State.DROPPED) || state.get() == State.WRITING;
        if (waiting) {
            drop();
        }
        return waiting;
    }

    void finishBy(long deadlineNanos) throws InterruptedException {
        if (state.compareAndSet(State.READING, State.DROPPED)) {
            drop();
        }
        TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    }

    void drop() {
        thread.interrupt();
    }
}
