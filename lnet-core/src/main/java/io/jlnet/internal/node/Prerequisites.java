package io.jlnet.internal.node;

import io.jlnet.internal.jvm.HeapReserve;
import io.jlnet.internal.jvm.Preload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** What is checked and loaded at a node's start, so that it cannot go wrong under traffic. */
public final class Prerequisites {
    private static final String CLASSES = """
            lnet.Limit lnet.MatchOption lnet.NetType lnet.NidText lnet.NumberSet lnet.RdmaPolicy lnet.Reason
            lnet.SinkProtection lnet.Stage lnet.UsualFixes
            internal.diagnosis.Finding internal.diagnosis.HostCause internal.diagnosis.PeerCause internal.driver.Inbound
            internal.engine.Message internal.engine.Transit internal.health.GatewayCheck internal.health.PeerWatch
            internal.health.Prober internal.loop.Timeouts internal.memory.DirectMemory internal.node.Drain
            internal.node.Fallback internal.peers.Path internal.policy.FaultRule internal.policy.InertSetting
            internal.policy.Rank internal.runner.Watcher internal.selection.Itinerary internal.status.Failure
            internal.status.Statistic internal.wire.Header internal.wire.MessageType internal.wire.RecentNids
            internal.admin.EngineAdmin internal.engine.Operation internal.health.LongPackets
            internal.engine.InjectedFault internal.policy.HealthError internal.health.NetCheck internal.policy.NetRange
            """;

    private Prerequisites() {}

    /** SLF4J 1 would do until the first line about a peer is logged. */
    public static void requireSlf4j2() throws LnetException {
        try {
            Logger.class.getMethod("atLevel", Level.class);
        } catch (NoSuchMethodException | LinkageError e) {
            throw new LnetException(
                    Reason.SYSTEM_ERROR,
                    "jlnet needs slf4j-api 2.0 or later, and this process has an older one, or none; " + e,
                    e);
        }
    }

    static void load() {
        HeapReserve.hasRoom();
        Preload.initialize(CLASSES);
    }
}
