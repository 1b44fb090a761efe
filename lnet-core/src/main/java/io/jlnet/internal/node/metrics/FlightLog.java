package io.jlnet.internal.node.metrics;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import java.util.List;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Tells the flight recorder what happens to a node's peers. No event class is loaded until the recorder runs, since
 * loading one would set up the recorder's machinery.
 */
public final class FlightLog implements PeerListener {
    private final Node node;

    private FlightLog(Node node) {
        this.node = node;
    }

    /** Does nothing on a runtime without the recorder. */
    public static void attach(Node node) {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            return;
        }
        if (FlightRecorder.isInitialized()) {
            // Registering is slow, so it is done before there is traffic.
            FlightEvents.register();
        }
        node.addPeerListener(new FlightLog(node));
    }

    @Override
    public void onUp(Nid nid) {
        if (FlightRecorder.isInitialized()) {
            FlightEvents.connect(name(), nid);
        }
    }

    @Override
    public void onDown(Nid nid, LnetException why) {
        if (FlightRecorder.isInitialized()) {
            FlightEvents.disconnect(name(), nid, why);
        }
    }

    @Override
    public void onTransportChange(PeerTransport transport) {
        if (FlightRecorder.isInitialized()) {
            FlightEvents.transportChange(name(), transport);
        }
    }

    private @Nullable String name() {
        List<Nid> nids = node.nids();
        return nids.isEmpty() ? null : nids.get(0).toString();
    }
}
