package io.jlnet.internal.node;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.Preload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** What is checked and loaded at a node's start, so that it cannot go wrong under traffic. */
public final class Prerequisites {
    private static final String CLASSES = """
            internal.cause.Finding internal.cause.HostCause internal.cause.PeerCause internal.driver.Inbound
            internal.node.Drain internal.node.Fallback internal.node.admin.EngineAdmin
            internal.protocol.engine.CallerAdmission internal.protocol.engine.InjectedFault
            internal.protocol.engine.InterfaceRemoval internal.protocol.engine.Message
            internal.protocol.engine.NamedPeer internal.protocol.engine.Operation internal.protocol.engine.RoutedMessage
            internal.protocol.health.GatewayCheck internal.protocol.health.MtuCheck internal.protocol.health.NetCheck
            internal.protocol.health.PeerMonitor internal.protocol.health.Prober internal.protocol.peers.Path
            internal.protocol.policy.FaultRule internal.protocol.policy.HealthError
            internal.protocol.policy.InertSetting internal.protocol.policy.NetRange internal.protocol.policy.Rank
            internal.protocol.selection.PathConstraint internal.protocol.status.Failure
            internal.protocol.status.Statistic internal.protocol.wire.Header internal.protocol.wire.LargeNid
            internal.protocol.wire.MessageType internal.protocol.wire.RecentNids internal.runtime.loop.Timeouts
            internal.runtime.memory.DirectMemory internal.runtime.runner.Watcher lnet.Limit lnet.MatchOption
            lnet.NetType lnet.NidText lnet.NumberSet lnet.RdmaPolicy lnet.Reason lnet.SinkProtection lnet.Stage
            lnet.UsualFixes internal.rpc.metrics.Histogram internal.stream.Frame
            internal.runtime.memory.Lease internal.runtime.memory.Region
            """;

    private Prerequisites() {}

    /** Checked at the start, since with SLF4J 1 the node would fail only at its first log line about a peer. */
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
