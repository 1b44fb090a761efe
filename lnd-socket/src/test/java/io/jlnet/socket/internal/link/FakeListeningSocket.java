package io.jlnet.socket.internal.link;

import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.util.ArrayDeque;

/** An in-memory listening socket. One that nobody watches is the test's to script. */
public final class FakeListeningSocket implements ListeningSocket {
    public final ArrayDeque<FakeStream> waiting = new ArrayDeque<>();
    public boolean outOfDescriptors;
    public boolean closed;
    int accepts;
    private Runnable onWaiting;

    public int poll() {
        if (onWaiting == null || waiting.isEmpty()) {
            return 0;
        }
        onWaiting.run();
        return 1;
    }

    @Override
    public void watch(Runnable action) {
        onWaiting = action;
    }

    @Override
    public void unwatch() {
        onWaiting = null;
    }

    @Override
    public Stream accept() throws IOException {
        accepts++;
        if (outOfDescriptors) {
            throw new IOException("Too many open files");
        }
        return waiting.poll();
    }

    @Override
    public void close() {
        closed = true;
    }
}
