package io.jlnet.lnet;

import java.util.List;

/**
 * What a node knows of the network beyond its own interfaces. Thread-safe; the methods block briefly, unless called
 * from a listener. A change that is refused changes nothing.
 */
public interface Topology {
    /** Returns the transport that traffic to a peer uses now, given any of its NIDs. */
    PeerTransport transportTo(Nid peer);

    /**
     * Says that some NIDs are one Multi-Rail peer, the first being its primary one. A peer that is made so can be
     * reached although its first rail is dead from the start, and discovery never changes its NIDs.
     *
     * @throws LnetException with {@link Reason#NID_IN_USE} if another peer or this node has one of them
     */
    void addPeer(List<Nid> nids) throws LnetException;

    /** Forgets a peer, given its primary NID, and ends its connections. */
    void removePeer(Nid primary) throws LnetException;

    /**
     * Ends the connections to a peer, given any of its NIDs, and so frees the buffers of messages that it has stopped
     * reading. What is under way to it fails, and the next message dials again. Does nothing for one behind a gateway.
     */
    void disconnect(Nid peer);

    /** Adds a route with no hop count and the first priority. */
    default void addRoute(Net remote, Nid gateway) throws LnetException {
        addRoute(remote, gateway, -1, 0);
    }

    /**
     * Sends traffic for a net that this node is not on through a gateway on one that it is. Of the live routes, those
     * with the lowest priority number and then the fewest hops share the traffic.
     *
     * @param hops 1 to 255, or -1 if unknown
     */
    void addRoute(Net remote, Nid gateway, int hops, int priority) throws LnetException;

    /** Removes a route. */
    void removeRoute(Net remote, Nid gateway) throws LnetException;

    /**
     * Sets whether this node forwards other nodes' messages between its nets. Once turned off, it still forwards for
     * one router check, 65 s by default, while its peers learn of it.
     */
    void setRouting(boolean on);
}
