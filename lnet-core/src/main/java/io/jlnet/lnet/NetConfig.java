package io.jlnet.lnet;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One interface on one net: what {@code jlnetctl net add} takes. Immutable; each {@code with} method returns a changed
 * copy, and throws {@link IllegalArgumentException} for a value out of range.
 */
public final class NetConfig {
    private final Net net;
    private @Nullable String interfaceName;
    private @Nullable Nid nid;
    private int connsPerPeer;
    private int peerCredits = 8;
    private int peerBufferCredits;
    private int credits = 256;
    private int peerTimeoutSeconds = 180;
    private int tos = -1;
    private int ioThreads = -1;
    private int ackTimeout = -1;
    private int retryCount = 7;
    private SinkProtection sinkProtection = SinkProtection.AUTO;
    private boolean relaxedOrdering = true;
    private boolean hugePages = true;
    private boolean windowsOnDemand = true;
    private boolean numaLocal = true;
    private boolean wholeWrites = true;
    private RdmaPolicy rdma = RdmaPolicy.REQUIRE;
    private Duration waitTime = Duration.ZERO;

    private NetConfig(Net net) {
        this.net = requireNonNull(net);
    }

    /** Puts an interface on a net, with its first IPv4 address or else, on tcp, its IPv6 address. */
    public static NetConfig of(Net net, String interfaceName) {
        return new NetConfig(net).withInterface(interfaceName);
    }

    /** Takes a NID, on whichever interface has its address. */
    public static NetConfig of(Nid nid) {
        NetConfig config = new NetConfig(nid.net());
        config.nid = nid;
        return config;
    }

    /** Names the interface, which must have the NID's address if a NID was given. */
    public NetConfig withInterface(String name) {
        return with(copy -> copy.interfaceName = requireNonNull(name));
    }

    /** Sets the queue pairs, or pairs of bulk sockets, opened to a peer: 1 to 127, or 0 for the driver's default. */
    public NetConfig withConnsPerPeer(int count) {
        return with(copy -> copy.connsPerPeer = within("conns_per_peer", count, 0, 127));
    }

    /** Sets how many messages may be on their way to one peer, which is also o2ib's queue depth: 1 to 255. */
    public NetConfig withPeerCredits(int count) {
        return with(copy -> copy.peerCredits = within("peer_credits", count, 1, 255));
    }

    /** On a router, sets how many messages of one peer it holds at once; 0 is as many as the peer credits. */
    public NetConfig withPeerBufferCredits(int count) {
        return with(copy -> copy.peerBufferCredits = within("peer_buffer_credits", count, 0, 1 << 20));
    }

    /** Sets how many messages may be on their way through this interface. */
    public NetConfig withCredits(int count) {
        return with(copy -> copy.credits = within("credits", count, 1, 1 << 20));
    }

    /** Sets for how many seconds a silent peer still counts as up; 0 is for ever. */
    public NetConfig withPeerTimeoutSeconds(int seconds) {
        return with(copy -> copy.peerTimeoutSeconds = within("peer_timeout", seconds, 0, Integer.MAX_VALUE));
    }

    /** Sets the IP type of service, 0 to 255, or -1 to leave it to the system. */
    public NetConfig withTos(int value) {
        return with(copy -> copy.tos = within("tos", value, -1, 255));
    }

    /**
     * Sets how many threads this interface adds to those that move the node's large TCP payloads: up to 64, or -1 for a
     * number that suits the link and the CPUs. With 0 the loop moves them.
     */
    public NetConfig withIoThreads(int count) {
        return with(copy -> copy.ioThreads = within("io_threads", count, -1, 64));
    }

    /**
     * Sets o2ib's wait for a packet's acknowledgement to 4.096 µs × 2^exponent. With -1 a card takes the fabric's value,
     * and Soft-RoCE 16.
     */
    public NetConfig withAckTimeout(int exponent) {
        return with(copy -> copy.ackTimeout = within("ack_timeout", exponent, -1, 31));
    }

    /** Sets how often o2ib sends an unacknowledged packet again, 0 to 7. */
    public NetConfig withRetryCount(int count) {
        return with(copy -> copy.retryCount = within("retry_count", count, 0, 7));
    }

    /** Sets how o2ib limits what a peer may write. */
    public NetConfig withSinkProtection(SinkProtection mode) {
        return with(copy -> copy.sinkProtection = requireNonNull(mode));
    }

    /** Sets whether o2ib lets a card reorder its accesses to payload memory on the PCIe bus. */
    public NetConfig withRelaxedOrdering(boolean on) {
        return with(copy -> copy.relaxedOrdering = on);
    }

    /** Sets whether a busy buffer pool grows by large slabs of huge pages while this o2ib interface pins it. */
    public NetConfig withHugePages(boolean on) {
        return with(copy -> copy.hugePages = on);
    }

    /** Sets whether o2ib makes memory windows as transfers need them, or all with their connection. */
    public NetConfig withWindowsOnDemand(boolean on) {
        return with(copy -> copy.windowsOnDemand = on);
    }

    /** Sets whether o2ib prefers memory and a completion vector on its card's NUMA node. */
    public NetConfig withNumaLocal(boolean on) {
        return with(copy -> copy.numaLocal = on);
    }

    /** Sets whether o2ib leaves writes whole on a fast path to a peer that has several, or always splits them. */
    public NetConfig withWholeWrites(boolean on) {
        return with(copy -> copy.wholeWrites = on);
    }

    /** Sets whether an o2ib interface comes with a tcp NID, or gives way to one. Other nets ignore it. */
    public NetConfig withRdma(RdmaPolicy policy) {
        return with(copy -> copy.rdma = requireNonNull(policy));
    }

    /**
     * Sets how long, up to an hour, adding it waits for an interface that is missing, down or without its address or its
     * RDMA device, as at boot. A fallback to tcp comes only after that. One that then lacks only a carrier is added
     * as down, and comes up with its link.
     */
    public NetConfig withWaitTime(Duration time) {
        if (time.isNegative() || time.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("the wait must be 0 to 3600 seconds, not " + time);
        }
        return with(copy -> copy.waitTime = time);
    }

    /** Returns the net. */
    public Net net() {
        return net;
    }

    /** Returns the interface, or null if only a NID was given. */
    public @Nullable String interfaceName() {
        return interfaceName;
    }

    /** Returns the NID, or null if only an interface was given. */
    public @Nullable Nid nid() {
        return nid;
    }

    /** See {@link #withConnsPerPeer}; 0 by default. */
    public int connsPerPeer() {
        return connsPerPeer;
    }

    /** See {@link #withPeerCredits}; 8 by default. */
    public int peerCredits() {
        return peerCredits;
    }

    /** See {@link #withPeerBufferCredits}; 0 by default. */
    public int peerBufferCredits() {
        return peerBufferCredits;
    }

    /** See {@link #withCredits}; 256 by default. */
    public int credits() {
        return credits;
    }

    /** See {@link #withPeerTimeoutSeconds}; 180 by default. */
    public int peerTimeoutSeconds() {
        return peerTimeoutSeconds;
    }

    /** See {@link #withTos}; -1 by default. */
    public int tos() {
        return tos;
    }

    /** See {@link #withIoThreads}; -1 by default. */
    public int ioThreads() {
        return ioThreads;
    }

    /** See {@link #withAckTimeout}; -1 by default. */
    public int ackTimeout() {
        return ackTimeout;
    }

    /** See {@link #withRetryCount}; 7 by default. */
    public int retryCount() {
        return retryCount;
    }

    /** See {@link #withSinkProtection}. */
    public SinkProtection sinkProtection() {
        return sinkProtection;
    }

    /** See {@link #withRelaxedOrdering}; on by default. */
    public boolean relaxedOrdering() {
        return relaxedOrdering;
    }

    /** See {@link #withHugePages}; on by default. */
    public boolean hugePages() {
        return hugePages;
    }

    /** See {@link #withWindowsOnDemand}; on by default. */
    public boolean windowsOnDemand() {
        return windowsOnDemand;
    }

    /** See {@link #withNumaLocal}; on by default. */
    public boolean numaLocal() {
        return numaLocal;
    }

    /** See {@link #withWholeWrites}; on by default. */
    public boolean wholeWrites() {
        return wholeWrites;
    }

    /** See {@link #withRdma}; {@code REQUIRE} by default. */
    public RdmaPolicy rdma() {
        return rdma;
    }

    /** See {@link #withWaitTime}; zero by default. */
    public Duration waitTime() {
        return waitTime;
    }

    private NetConfig with(Consumer<NetConfig> change) {
        NetConfig copy = new NetConfig(net);
        copy.interfaceName = interfaceName;
        copy.nid = nid;
        copy.connsPerPeer = connsPerPeer;
        copy.peerCredits = peerCredits;
        copy.peerBufferCredits = peerBufferCredits;
        copy.credits = credits;
        copy.peerTimeoutSeconds = peerTimeoutSeconds;
        copy.tos = tos;
        copy.ioThreads = ioThreads;
        copy.ackTimeout = ackTimeout;
        copy.retryCount = retryCount;
        copy.sinkProtection = sinkProtection;
        copy.relaxedOrdering = relaxedOrdering;
        copy.hugePages = hugePages;
        copy.windowsOnDemand = windowsOnDemand;
        copy.numaLocal = numaLocal;
        copy.wholeWrites = wholeWrites;
        copy.rdma = rdma;
        copy.waitTime = waitTime;
        change.accept(copy);
        return copy;
    }

    private static int within(String name, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be " + min + " to " + max + ", not " + value);
        }
        return value;
    }
}
