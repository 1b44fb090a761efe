package io.jlnet.internal.ops.selftest.srpc;

import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** State that the RPCs of one test node or one run share: the node, fresh ids and the STAT counters. */
public final class Srpc {
    public final Node node;
    public final Duration timeout;

    long errors;
    long sent;
    long received;
    long dropped;
    long expired;
    long bytesFetched;
    long bytesPushed;

    private final List<Net> netsUsed = new CopyOnWriteArrayList<>();

    /** Random, since all on a node share one portal, and a late reply to an earlier run must match nothing. */
    private long nextId = ThreadLocalRandom.current().nextLong();

    /** The time-out applies to each client RPC, and to each transfer of a server RPC. */
    public Srpc(Node node, Duration timeout) {
        this.node = node;
        this.timeout = timeout;
    }

    /** Returns this node's NID on a peer's net whose address is most like the peer's; {@link Nid#ANY} if it has none. */
    Nid sourceFor(Nid peer) {
        BigInteger address = new BigInteger(1, peer.address());
        return node.nids().stream()
                .filter(own -> own.net().equals(peer.net()) && own.isLarge() == peer.isLarge())
                .min(Comparator.comparing(own -> new BigInteger(1, own.address()).xor(address)))
                .orElse(Nid.ANY);
    }

    void recordNet(Net net) {
        if (!netsUsed.contains(net)) {
            netsUsed.add(net);
        }
    }

    /** Returns the nets of this node that client RPCs' replies and bulk data have taken. From any thread. */
    public List<Net> netsUsed() {
        return List.copyOf(netsUsed);
    }

    long newId() {
        return nextId++;
    }

    /** Messages this small are copied by every driver, so they take no pinned memory. */
    Buffer bufferOf(SrpcMessage message) {
        return node.buffers().wrap(message.bytes);
    }

    public void reportIn(SrpcMessage stat) {
        stat.bytes
                .putInt(SrpcLayout.STAT_ERRORS, (int) errors)
                .putInt(SrpcLayout.STAT_RPCS_SENT, (int) sent)
                .putInt(SrpcLayout.STAT_RPCS_RECEIVED, (int) received)
                .putInt(SrpcLayout.STAT_RPCS_DROPPED, (int) dropped)
                .putInt(SrpcLayout.STAT_RPCS_EXPIRED, (int) expired)
                .putLong(SrpcLayout.STAT_BULK_GET, bytesFetched)
                .putLong(SrpcLayout.STAT_BULK_PUT, bytesPushed);
    }
}
