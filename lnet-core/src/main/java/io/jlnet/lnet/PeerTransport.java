package io.jlnet.lnet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The net and gateway that traffic to a peer uses at one moment, and why. */
public interface PeerTransport {
    /** Returns the peer's primary NID. */
    Nid peer();

    /** Returns all the NIDs that this node knows the peer by. */
    List<Nid> nids();

    /** Returns the net of this node that carries the traffic, or null if no path is known to work. */
    @Nullable
    Net net();

    /** Returns whether {@link #net} is an RDMA net. */
    default boolean isRdma() {
        Net net = net();
        return net != null && net.isRdma();
    }

    /** Returns the gateway that the next message would go through, or null if the peer is not behind one. */
    @Nullable
    Nid gateway();

    /** Returns whether a path that would otherwise carry traffic is down or has failed. */
    boolean isDegraded();

    /** Returns the reason for the choice, for a person to read. */
    String reason();
}
