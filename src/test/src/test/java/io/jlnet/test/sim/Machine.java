package io.jlnet.test.sim;

import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.FakeHost;
import java.util.List;

/** A host with its RDMA device, and the node that runs there now. Several with the same addresses share their host. */
final class Machine {
    final MachineConfig plan;
    final FakeHost device;
    /** A client's change with each start. */
    List<Nid> nids;

    Incarnation node;

    private final Cluster cluster;

    Machine(Cluster cluster, MachineConfig plan) {
        this.cluster = cluster;
        this.plan = plan;
        this.nids = plan.nids();
        this.device = cluster.deviceAt(nids);
    }

    void boot() {
        cluster.context.trace.note(this + " boots");
        node = new Incarnation(cluster, this);
        if (isClient()) {
            nids = nids.stream()
                    .map(nid -> ClientNids.of(nid, node.engine.secret()))
                    .toList();
        }
        node.start();
    }

    boolean isClient() {
        return nids.get(0).isClient();
    }

    boolean sharesHost() {
        return cluster.machines.stream().anyMatch(other -> other != this && other.device == device);
    }

    boolean hasNet(boolean isRdma) {
        return nids.stream().anyMatch(nid -> nid.net().isRdma() == isRdma);
    }

    boolean has(int address) {
        return (address & 0xff) == (NetworkPaths.addressOf(nids.get(0)) & 0xff);
    }

    @Override
    public String toString() {
        return plan.name();
    }
}
