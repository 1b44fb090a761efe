package io.jlnet.socket.internal.sockets;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A listening socket. */
public interface ListeningSocket {
    /** Runs an action in each poll that finds a connection waiting. */
    void watch(Runnable onWaiting);

    /** Undoes {@link #watch}. */
    void unwatch();

    /** Returns the next connection, or null if none waits. */
    @Nullable
    Stream accept() throws IOException;

    /** Frees the port, which must not be watched. Off the loop. */
    void close();
}
