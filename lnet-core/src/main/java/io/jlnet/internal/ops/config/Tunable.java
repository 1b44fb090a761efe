package io.jlnet.internal.ops.config;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.SinkProtection;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A setting of one interface, under its key in lnet.conf. Those that only the kernel uses are kept for output. */
public enum Tunable {
    PEER_TIMEOUT(Block.COMMON),
    PEER_CREDITS(Block.COMMON),
    PEER_BUFFER_CREDITS(Block.COMMON),
    CREDITS(Block.COMMON),
    PEERCREDITS_HIW(Block.DRIVER),
    MAP_ON_DEMAND(Block.DRIVER),
    CONCURRENT_SENDS(Block.DRIVER),
    FMR_POOL_SIZE(Block.DRIVER),
    FMR_FLUSH_TRIGGER(Block.DRIVER),
    FMR_CACHE(Block.DRIVER),
    NTX(Block.DRIVER),
    CONNS_PER_PEER(Block.DRIVER),
    TOS(Block.DRIVER),
    IO_THREADS(Block.DRIVER),
    ACK_TIMEOUT(Block.DRIVER),
    RETRY_COUNT(Block.DRIVER),
    SINK_PROTECTION(Block.DRIVER),
    RELAXED_ORDERING(Block.DRIVER),
    HUGE_PAGES(Block.DRIVER),
    WINDOWS_ON_DEMAND(Block.DRIVER),
    NUMA_LOCAL(Block.DRIVER),
    WHOLE_WRITES(Block.DRIVER),
    FALLBACK(Block.INTERFACE),
    /** Concerns the host's routing, and so is no part of a {@link NetConfig}. */
    SKIP_MR_ROUTE_SETUP(Block.INTERFACE),
    CPT(Block.INTERFACE);

    /** Where it is printed. It is read in any of these places. */
    public enum Block {
        COMMON,
        DRIVER,
        INTERFACE
    }

    private static final NetConfig DEFAULTS = NetConfig.of(Net.O2IB, "");

    public final Block block;

    Tunable(Block block) {
        this.block = block;
    }

    public String key() {
        return this == CPT ? name() : name().toLowerCase(Locale.ROOT);
    }

    public boolean hasEffectOn(Net net) {
        return switch (this) {
            case ACK_TIMEOUT, RETRY_COUNT, SINK_PROTECTION, FALLBACK -> net.isRdma();
            case RELAXED_ORDERING, HUGE_PAGES, WINDOWS_ON_DEMAND, NUMA_LOCAL, WHOLE_WRITES -> net.isRdma();
            default -> of(DEFAULTS) != null;
        };
    }

    public boolean isDefaultIn(NetConfig config) {
        return Objects.equals(of(config), of(DEFAULTS));
    }

    /** Returns whether a value stands for "not set", as it does to lnetctl. */
    public boolean isUnsetBy(Object value) {
        return switch (this) {
            case CREDITS, PEER_CREDITS -> value.equals(0) || value.equals(-1);
            case PEER_TIMEOUT, PEER_BUFFER_CREDITS, CONNS_PER_PEER -> value.equals(-1);
            default -> false;
        };
    }

    /** Returns a number or a text, as it is printed. */
    public Object read(Value value) {
        return switch (this) {
            case SINK_PROTECTION, FALLBACK -> value.word();
            case SKIP_MR_ROUTE_SETUP, RELAXED_ORDERING, HUGE_PAGES, WINDOWS_ON_DEMAND, NUMA_LOCAL, WHOLE_WRITES ->
                value.isOn() ? 1 : 0;
            case CPT -> CptList.check(value);
            default -> value.number();
        };
    }

    /** Returns null if jlnet has no such setting. */
    public @Nullable Object of(NetConfig config) {
        return switch (this) {
            case PEER_TIMEOUT -> config.peerTimeoutSeconds();
            case PEER_CREDITS -> Math.min(config.peerCredits(), config.credits());
            case PEER_BUFFER_CREDITS -> config.peerBufferCredits();
            case CREDITS -> config.credits();
            case CONNS_PER_PEER -> config.connsPerPeer();
            case TOS -> config.tos();
            case IO_THREADS -> config.ioThreads();
            case ACK_TIMEOUT -> config.ackTimeout();
            case RETRY_COUNT -> config.retryCount();
            case SINK_PROTECTION -> config.sinkProtection().name().toLowerCase(Locale.ROOT);
            case RELAXED_ORDERING -> config.relaxedOrdering() ? 1 : 0;
            case HUGE_PAGES -> config.hugePages() ? 1 : 0;
            case WINDOWS_ON_DEMAND -> config.windowsOnDemand() ? 1 : 0;
            case NUMA_LOCAL -> config.numaLocal() ? 1 : 0;
            case WHOLE_WRITES -> config.wholeWrites() ? 1 : 0;
            case FALLBACK -> config.rdma() == RdmaPolicy.PREFER ? "tcp" : "none";
            default -> null;
        };
    }

    /** Returns the value that turns this switch on. */
    public Value on() {
        return new Value(FileLocation.NONE, key(), "1");
    }

    public static NetConfig setAll(NetConfig config, Map<Tunable, Value> tuning) {
        NetConfig tuned = config;
        for (Map.Entry<Tunable, Value> given : tuning.entrySet()) {
            tuned = given.getKey().set(tuned, given.getValue());
        }
        return tuned;
    }

    public NetConfig set(NetConfig config, Value value) {
        return value.location().check(() -> switch (this) {
            case PEER_TIMEOUT -> config.withPeerTimeoutSeconds(value.number());
            case PEER_CREDITS -> config.withPeerCredits(value.number());
            case PEER_BUFFER_CREDITS -> config.withPeerBufferCredits(value.number());
            case CREDITS -> config.withCredits(value.number());
            case CONNS_PER_PEER -> config.withConnsPerPeer(value.number());
            case TOS -> config.withTos(value.number());
            case IO_THREADS -> config.withIoThreads(value.number());
            case ACK_TIMEOUT -> config.withAckTimeout(value.number());
            case RETRY_COUNT -> config.withRetryCount(value.number());
            case SINK_PROTECTION -> config.withSinkProtection(protection(value));
            case RELAXED_ORDERING -> config.withRelaxedOrdering(value.isOn());
            case HUGE_PAGES -> config.withHugePages(value.isOn());
            case WINDOWS_ON_DEMAND -> config.withWindowsOnDemand(value.isOn());
            case NUMA_LOCAL -> config.withNumaLocal(value.isOn());
            case WHOLE_WRITES -> config.withWholeWrites(value.isOn());
            case FALLBACK -> config.withRdma(policy(value));
            default -> config;
        });
    }

    private static SinkProtection protection(Value value) {
        return Stream.of(SinkProtection.values())
                .filter(mode -> mode.name().equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(() -> value.location()
                        .error("sink_protection is auto, window, registration or none, not '" + value.text() + "'"));
    }

    private static RdmaPolicy policy(Value value) {
        return switch (value.word()) {
            case "tcp" -> RdmaPolicy.PREFER;
            case "none" -> RdmaPolicy.REQUIRE;
            default -> throw value.location().error("fallback is tcp or none, not '" + value.text() + "'");
        };
    }
}
