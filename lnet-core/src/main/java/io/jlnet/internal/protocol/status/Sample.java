package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Nid;
import java.util.List;

/** The metrics of a node's interfaces and peers. {@code stats reset} does not affect them. */
public record Sample(List<Local> interfaces, List<Remote> peers) {
    public record Local(boolean up, Gauges gauges) {}

    /** {@code transport} is the net that carries the peer's traffic, or {@link #NO_TRANSPORT}. Its primary NID is first. */
    public record Remote(String transport, boolean degraded, List<Gauges> interfaces) {
        public static final String NO_TRANSPORT = "none";

        public Nid nid() {
            return interfaces.get(0).nid();
        }
    }
}
