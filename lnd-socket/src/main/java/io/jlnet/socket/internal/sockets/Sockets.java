package io.jlnet.socket.internal.sockets;

import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** A node's access to TCP. Methods run on the loop unless they say otherwise. */
public interface Sockets {
    /** Returns the poller that calls the handlers of streams and listening sockets. */
    Poller poller();

    /** Binds a listening port, or returns null if this process lacks the privilege. Off the loop. */
    @Nullable
    ListeningSocket listen(Endpoint at) throws LnetException;

    /** Returns whether this process may dial from a low port on an address. Off the loop. */
    boolean mayBindLowPorts(InetAddress address);

    /**
     * Begins to connect; see {@link Stream#finishConnect}.
     *
     * @param tos the IP type of service, or -1
     */
    Stream dial(InetAddress fromAddress, boolean fromLowPort, Endpoint to, int tos) throws LnetException;

    /** Gives the descriptors of closed streams back to the system now, rather than at the next poll. */
    void releaseClosed();

    /** Returns how many CPUs I/O threads could run on. From any thread. */
    default int cpus() {
        return 1;
    }

    /** Sets how many threads {@link Stream#lend} may start in all. From any thread. */
    default void limitIoThreads(int count) {}

    /** Off the loop, after every stream and port is closed. */
    void close();
}
