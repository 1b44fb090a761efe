package io.jlnet.internal.node.metrics;

import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import java.util.Objects;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The events of {@link FlightLog}. Their names and fields must stay stable. */
final class FlightEvents {
    @Category("jlnet")
    @StackTrace(false)
    abstract static class PeerEvent extends Event {
        @Label("Node")
        @Nullable
        String node;

        @Label("Peer")
        String peer = "";
    }

    @Name("io.jlnet.Connect")
    @Label("Connect")
    @Description("The first connection to a NID is up")
    static final class Connect extends PeerEvent {}

    @Name("io.jlnet.Disconnect")
    @Label("Disconnect")
    @Description("The last connection to a NID has ended, or none could be made")
    static final class Disconnect extends PeerEvent {
        @Label("Cause")
        String cause = "";

        @Label("Reason")
        @Nullable
        String reason;
    }

    @Name("io.jlnet.TransportChange")
    @Label("Transport Change")
    @Description("Traffic to a Multi-Rail peer has found its way, failed over or come back")
    static final class TransportChange extends PeerEvent {
        @Label("Transport")
        String transport = "";

        @Label("Degraded")
        boolean degraded;

        @Label("Reason")
        String reason = "";
    }

    private FlightEvents() {}

    static void register() {
        FlightRecorder.register(Connect.class);
        FlightRecorder.register(Disconnect.class);
        FlightRecorder.register(TransportChange.class);
    }

    static void connect(@Nullable String node, Nid peer) {
        commit(new Connect(), node, peer);
    }

    static void disconnect(@Nullable String node, Nid peer, LnetException why) {
        Disconnect event = new Disconnect();
        event.cause = why.diagnosis().cause();
        event.reason = why.getMessage();
        commit(event, node, peer);
    }

    static void transportChange(@Nullable String node, PeerTransport now) {
        TransportChange event = new TransportChange();
        event.transport = Objects.toString(now.net(), Sample.Remote.NO_TRANSPORT);
        event.degraded = now.isDegraded();
        event.reason = now.reason();
        commit(event, node, now.peer());
    }

    private static void commit(PeerEvent event, @Nullable String node, Nid peer) {
        event.node = node;
        event.peer = peer.toString();
        event.commit();
    }
}
