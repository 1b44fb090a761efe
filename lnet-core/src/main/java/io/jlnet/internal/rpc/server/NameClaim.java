package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.MessageReceiver;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Node;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Prevents a second service of the same name on a node, which would take the first one's requests. Thread-safe. */
final class NameClaim {
    private record Key(Node node, long matchBits) {}

    /** Static, since a node cannot store a layer's state. A claim ends with its server or node, so nothing leaks. */
    private static final Map<Key, NameClaim> HOLDERS = new ConcurrentHashMap<>();

    private final Key key;
    private final String name;
    private final Leases leases;

    NameClaim(Node node, String name, Leases leases) {
        this.leases = leases;
        this.key = new Key(node, RpcHeader.serviceBits(name) | MessageReceiver.IGNORED);
        this.name = name;
    }

    /** Returns the leases of all the services on a node. */
    static Stream<Leases> leasesOn(Node node) {
        return HOLDERS.values().stream().filter(claim -> claim.key.node == node).map(claim -> claim.leases);
    }

    void take() {
        NameClaim holder = HOLDERS.putIfAbsent(key, this);
        if (holder != null) {
            throw new IllegalStateException("the node already serves '" + holder.name + "'"
                    + (holder.name.equals(name) ? "" : ", which has the same match bits as '" + name + "'"));
        }
    }

    void release() {
        HOLDERS.remove(key, this);
    }
}
