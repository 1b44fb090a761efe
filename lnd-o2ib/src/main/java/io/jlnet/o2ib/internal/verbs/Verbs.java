package io.jlnet.o2ib.internal.verbs;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All that the driver asks of librdmacm and libibverbs: one connection-manager channel, and the devices behind it.
 * Handles are opaque and never 0. IPv4 addresses have their first octet in the top byte; ports are plain numbers.
 *
 * <p>The data path, at the end, is for the loop and never blocks or allocates. Everything else may block, and is
 * thread-safe as long as no two threads use one handle. Calls that free something never throw.
 */
public interface Verbs {
    /** Opens a channel. */
    @FunctionalInterface
    interface Factory {
        Verbs open() throws LnetException;
    }

    /** Says what makes the threads that the channel needs, if it needs any. Before any other call. */
    default void useThreads(NodeThreads threads) {}

    /** What a registration allows, besides being read by this host's own sends. */
    enum Access {
        READ_ONLY,
        LOCAL_WRITE,
        /** Local write, and the binding of windows. */
        WINDOW_BIND,
        /** Local and remote write. */
        REMOTE_WRITE
    }

    /** Makes a connection-manager id for reliable connections in the TCP port space. */
    long createId() throws VerbsException;

    /** Lets ids that will dial share a port. Before {@link #bind}. */
    void allowAddressReuse(long id) throws VerbsException;

    /** Binds an id to a local address, and so to its device. Port 0 is any free one. */
    void bind(long id, int address, int port) throws VerbsException;

    /** Returns the device that an id is bound to, or null if none; its {@link DeviceEvent}s come from then on. */
    @Nullable
    Device deviceOf(long id) throws VerbsException;

    void listen(long id, int backlog) throws VerbsException;

    void resolveAddress(long id, int address, int port, int timeoutMillis) throws VerbsException;

    /** Before {@link #resolveRoute} or {@link #listen}. */
    void setTos(long id, int tos) throws VerbsException;

    /** Before {@link #connect} or {@link #accept}. Before {@link #resolveRoute} on RoCE, it sets the peer's too. */
    void setAckTimeout(long id, int exponent) throws VerbsException;

    void resolveRoute(long id, int timeoutMillis) throws VerbsException;

    /** Returns the path's MTU in bytes: 0 without a path record, -1 for an unknown code. */
    int pathMtu(long id);

    void connect(long id, byte[] privateData, int retryCount, int rnrRetryCount) throws VerbsException;

    /** The retry count is the requester's, for both ends. */
    void accept(long id, byte[] privateData, int rnrRetryCount) throws VerbsException;

    void reject(long id, byte[] privateData) throws VerbsException;

    /** Marks an accepted connection as confirmed. Unless it has ended, its ESTABLISHED event follows or has come. */
    void notifyEstablished(long id);

    /** Disconnects if connected, and moves the id's queue pair, if any, to the error state so that it flushes. */
    void disconnect(long id);

    /** After its queue pair. No event for this id is returned afterwards. */
    void destroyId(long id);

    /** Returns the next event, already copied and acknowledged, or null. For one thread only. */
    @Nullable
    ControlEvent nextEvent();

    /** Blocks that thread until there may be an event, or {@link #wakeEvents} is or was called. */
    void awaitEvents();

    void wakeEvents();

    long allocateDomain(Device device) throws VerbsException;

    void deallocateDomain(long domain);

    /** Pins a direct buffer from 0 to its capacity. The caller keeps it reachable until {@link #deregister}. */
    default MemoryRegion register(long domain, ByteBuffer memory, Access access) throws VerbsException {
        return register(domain, memory, access, false);
    }

    /** The same, with relaxed ordering if that is wanted and the system has it. */
    MemoryRegion register(long domain, ByteBuffer memory, Access access, boolean relaxed) throws VerbsException;

    Locality localityOf(Device device);

    /** Moves page-aligned memory, which the caller is about to register, to a NUMA node, if the system lets it. */
    void moveToNode(ByteBuffer memory, int numaNode);

    /** Moves aligned memory, which the caller is about to register, into huge pages, if the system lets it. */
    void useHugePages(ByteBuffer memory);

    /** After every window that is bound to it has been invalidated or deallocated. */
    void deregister(MemoryRegion region);

    /** Makes a type 2 window. */
    MemoryWindow allocateWindow(long domain) throws VerbsException;

    void deallocateWindow(MemoryWindow window);

    /** Makes a completion channel, which {@link #awaitCompletions} watches from now on. */
    long createChannel(Device device) throws VerbsException;

    /** After its completion queues. */
    void destroyChannel(long channel);

    default long createCompletionQueue(Device device, long channel, int entries) throws VerbsException {
        return createCompletionQueue(device, channel, entries, 0);
    }

    /** Takes a lower completion vector if the device lacks this one. */
    long createCompletionQueue(Device device, long channel, int entries, int vector) throws VerbsException;

    /** After its queue pairs. */
    void destroyCompletionQueue(long queue);

    /** Creates the id's queue pair. Receives have one SGE each, and only sends that ask for it are signalled. */
    QueuePair createQueuePair(long id, long domain, long completionQueue, QueuePair.Capacity wanted)
            throws VerbsException;

    /** Makes the new queue pair of a bound id ready to send, as its own peer. */
    void connectToItself(long id) throws VerbsException;

    void destroyQueuePair(long id);

    /** After everything else. */
    void close();

    /**
     * Posts receives and then sends, in one native call.
     *
     * @return how many of both were posted, from the first receive on; if not all, {@link #lastPostError} says why
     */
    int post(long queuePair, ReceiveBatch receives, @Nullable SendBatch sends);

    /** Returns the positive errno of the last post that fell short. */
    int lastPostError();

    /** Polls a batch in one native call, and returns how many completions it holds, or a negative number on failure. */
    int poll(long completionQueue, Completions into);

    /** Reads and acknowledges a channel's notifications, up to a number. */
    void takeNotifications(long channel, int most);

    /** Asks for one notification, at the next completion. Returns 0 or a positive errno. */
    int requestNotification(long completionQueue);

    /**
     * Blocks until a channel has a notification, {@link #wakeCompletions} is or was called, or the time is up; it may end
     * sooner. Reads no notification, so any one thread may wait here while the loop polls.
     */
    void awaitCompletions(long timeoutNanos);

    void wakeCompletions();
}
