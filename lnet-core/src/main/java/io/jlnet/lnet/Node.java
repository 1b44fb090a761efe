package io.jlnet.lnet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One LNet node, with its nets, portals and peers. A JVM may hold many. All methods are thread-safe.
 *
 * <p>Listeners run one at a time on the node's loop and must not block; the methods here that block throw
 * {@link IllegalStateException} there. Futures complete on the node's executor, and fail with {@link LnetException}.
 * After {@link #close}, whatever would start new work throws {@link IllegalStateException}.
 */
public interface Node extends AutoCloseable {
    /** The most bytes that one PUT or GET moves. */
    int MTU = 1 << 20;
    /** The pid of every kernel node and of every jlnet node. */
    int PID = 12345;
    /** The number of portals. Portal 0 is LNet's own. */
    int PORTALS = 64;

    /** Returns this node's NIDs, the primary one first, without {@code 0@lo}. */
    List<Nid> nids();

    /**
     * Brings an interface up, wholly or not at all, and returns its NID: under an {@link RdmaPolicy}, the o2ib one if
     * that came up and else the tcp one. Blocks.
     */
    Nid addNet(NetConfig config) throws LnetException;

    /** Takes an interface down, failing what is under way on it. Blocks, for at most 5 seconds. */
    void removeNet(Nid nid) throws LnetException;

    /**
     * Makes the node match a configuration, wholly or not at all, and returns a line for each change. What a section of
     * the text leaves out is removed or reset; a part that it has no section for is left alone. What does not change
     * keeps its connections. Takes the text of any file that
     * {@code NodeBuilder.config} takes. One that describes no node, such as an empty one, only warns. One with an
     * unknown key is refused. Blocks.
     */
    List<String> apply(String configuration, Consumer<String> warnings) throws LnetException;

    /** Returns the interfaces, routes, configured peers, rules and settings, as the text of an lnet.conf. Blocks. */
    String export();

    /** Returns why RDMA could not start, for a tcp NID that {@link RdmaPolicy#PREFER} fell back to; otherwise null. */
    @Nullable
    LnetException fallbackCause(Nid nid);

    /** Returns the source of the buffers that this node can send from and receive into. */
    Buffers buffers();

    /** Returns a new, reusable PUT or GET. */
    Transfer newTransfer();

    /** Returns a new, reusable match entry, by which peers reach a buffer. */
    MatchEntry newMatchEntry();

    /** Sets whether a PUT that matches nothing on a portal waits for a match entry instead of being dropped. */
    void setLazy(int portal, boolean lazy);

    /** Asks a peer for its NIDs, and remembers nothing of the answer. */
    CompletableFuture<PeerInfo> ping(Nid peer, Duration timeout);

    /** As {@link #ping(Nid, Duration)}, from one of this node's NIDs; {@link Nid#ANY} leaves the choice to the node. */
    CompletableFuture<PeerInfo> ping(Nid peer, Nid source, Duration timeout);

    /** Learns a peer's NIDs and tells it this node's. The first transfer to a peer does the same by itself. */
    CompletableFuture<PeerInfo> discover(Nid peer, Duration timeout);

    /** Returns a future that completes when a start that was refused for a full queue is worth trying again. */
    CompletableFuture<Void> whenReady();

    /** Reports peers that come up, go down or restart from now on. */
    void addPeerListener(PeerListener listener);

    /** Stops the reports to a listener. */
    void removePeerListener(PeerListener listener);

    /** Returns the node's peers and routes, and the transport to each peer. */
    Topology topology();

    /** Returns the node's loop, for timers, for tasks that run in turn with listeners, and to drive it. */
    Loop loop();

    /** Returns where this node's futures complete. It takes every task: after the close, on the calling thread. */
    Executor executor();

    /** Returns what the node has counted so far. Blocks briefly, unless called from a listener. */
    Counters counters();

    /**
     * Returns a future that completes once the node is closed. It fails, with the error as the cause of its
     * {@link LnetException}, if the node has closed by itself: because the heap stayed full, or an {@link Error} struck
     * in the middle of its own work. All its work has then failed and its connections are closed. Start a new node, or
     * end the process.
     */
    CompletableFuture<Void> whenClosed();

    /**
     * Lets transfers under way finish for a moment, fails the rest, and releases every connection, thread and pinned
     * page. Blocks, for at most 5 seconds by default. Closing again does nothing.
     *
     * @throws IllegalStateException after closing, if leak detection is on and a buffer is still open
     */
    @Override
    void close();
}
