package io.jlnet.internal.stream;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamServer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A port that listens, with the streams and the callers that wait there. Thread-safe. */
final class Port implements StreamServer {
    private static final int BACKLOG = 1024;

    private final Endpoint endpoint;
    private final int number;
    private final ArrayDeque<Stream> streams = new ArrayDeque<>();
    private final ArrayDeque<CompletableFuture<Stream>> callers = new ArrayDeque<>();
    private boolean closed;

    Port(Endpoint endpoint, int number) {
        this.endpoint = endpoint;
        this.number = number;
    }

    @Override
    public int port() {
        return number;
    }

    synchronized boolean isFull() {
        return streams.size() >= BACKLOG;
    }

    void offer(Stream stream) {
        CompletableFuture<Stream> caller;
        synchronized (this) {
            caller = callers.poll();
            if (caller == null && !closed) {
                streams.add(stream);
                return;
            }
        }
        if (caller == null) {
            stream.reset();
            return;
        }
        endpoint.node.executor().execute(() -> {
            if (!caller.complete(stream)) {
                offer(stream);
            }
        });
    }

    @Override
    public synchronized CompletableFuture<Stream> accept() {
        if (closed) {
            return CompletableFuture.failedFuture(closedFailure());
        }
        if (!streams.isEmpty()) {
            return CompletableFuture.completedFuture(streams.remove());
        }
        callers.removeIf(CompletableFuture::isDone);
        CompletableFuture<Stream> caller = endpoint.newFuture();
        callers.add(caller);
        return caller;
    }

    private LnetException closedFailure() {
        return new LnetException(Reason.SHUT_DOWN, "stream port " + number + " is closed");
    }

    @Override
    public void close() {
        List<CompletableFuture<Stream>> waiting;
        List<Stream> unaccepted;
        synchronized (this) {
            closed = true;
            waiting = List.copyOf(callers);
            unaccepted = List.copyOf(streams);
            callers.clear();
            streams.clear();
        }
        endpoint.unbind(this);
        unaccepted.forEach(Stream::reset);
        waiting.forEach(
                caller -> endpoint.node.executor().execute(() -> caller.completeExceptionally(closedFailure())));
    }
}
