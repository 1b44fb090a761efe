package io.jlnet.internal.driver;

import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's limits. The engine and the drivers report every refusal of a peer here, where it is counted and logged at
 * a limited rate. On the loop, unless a method says otherwise.
 */
public final class Guards {
    private static final Logger LOG = LoggerFactory.getLogger(Guards.class);

    /** The rate-limited log, for any other line that a peer can cause. */
    public final PeerLog log;

    private final Scheduler scheduler;
    private final ToLongFunction<Limit> limits;
    private final Timer logSuppressed;
    private final Map<Limit, Long> refusals = new EnumMap<>(Limit.class);
    private long connections;
    private long stalls;
    private long denials;

    /** The function gives a limit's present value, on any thread. */
    public Guards(Scheduler scheduler, ToLongFunction<Limit> limits) {
        this.scheduler = scheduler;
        this.limits = limits;
        this.log = new PeerLog(scheduler::now, this::scheduleSuppressedLog);
        this.logSuppressed = new Timer(log::logSuppressed);
    }

    private void scheduleSuppressedLog() {
        if (!logSuppressed.isSet()) {
            scheduler.schedule(logSuppressed, PeerLog.PERIOD_NANOS);
        }
    }

    /** Returns a limit's present value, which may change while the node runs. From any thread. */
    public long limit(Limit limit) {
        return limits.applyAsLong(limit);
    }

    /**
     * Counts and logs a refusal at a limit, and returns the fault to give to a local caller.
     *
     * @param what such as "a connection from 10.0.0.1@tcp"
     */
    public Fault refuse(Limit limit, String what) {
        Fault fault = describe(limit, what);
        refusals.merge(limit, 1L, Long::sum);
        log.warn(
                LOG,
                "A limit is reached: {}; {}",
                fault.detail(),
                fault.diagnosis().fix());
        return fault;
    }

    /** As {@link #refuse}, from any thread. */
    public Fault refuseOffLoop(Limit limit, String what) {
        scheduler.execute(() -> refuse(limit, what));
        return describe(limit, what);
    }

    private Fault describe(Limit limit, String what) {
        String key = Setting.of(limit).key();
        String fix = "raise it with 'jlnetctl set " + key + " N' or NodeBuilder.limit(Limit." + limit + ", N)";
        return new Fault(
                Reason.LIMIT_REACHED,
                "refused " + what + ", since " + key + " is " + limit(limit),
                Diagnosis.of(Reason.LIMIT_REACHED.code(), "", fix));
    }

    /** Returns null if {@link Limit#CONNECTIONS} allows one more, and else counts, logs and returns the refusal. */
    public @Nullable Fault connectionRefusal(Nid peer) {
        return connections < limit(Limit.CONNECTIONS) ? null : refuse(Limit.CONNECTIONS, "a connection with " + peer);
    }

    /** Counts a connection that is established, or with -1 one that has ended. */
    public void countConnections(int change) {
        connections += change;
    }

    /** Logs a breach of the protocol, which {@link LinkHost#protocolError} counts. */
    public void malformed(Object peer, String what) {
        log.info(LOG, "{} broke the protocol: {}", peer, what);
    }

    /** Counts and logs a connection or handshake that is closed because the peer kept it waiting too long. */
    public void stalled(String what) {
        stalls++;
        log.info(LOG, "Closed a stalled connection: {}", what);
    }

    /** Counts and logs a breach of the allow-list or the source-port rule, or a false source NID. */
    public void deny(String what, String why) {
        denials++;
        log.info(LOG, "Denied {}: {}", what, why);
    }

    public long refusals(Limit limit) {
        return refusals.getOrDefault(limit, 0L);
    }

    public long connections() {
        return connections;
    }

    public long stalls() {
        return stalls;
    }

    public long denials() {
        return denials;
    }
}
