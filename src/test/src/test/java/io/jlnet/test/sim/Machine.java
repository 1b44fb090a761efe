package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.FakeHost;
import java.util.List;

/** A host with its RDMA device, and the node that runs there now. */
final class Machine {
    final MachineConfig plan;
    final List<Nid> nids;
    final FakeHost device;
    Incarnation node;

    private final Cluster cluster;

    Machine(Cluster cluster, MachineConfig plan) {
        this.cluster = cluster;
        this.plan = plan;
        this.nids = plan.nids();
        this.device = cluster.paths.fabric.host(
                nids.stream().mapToInt(NetworkPaths::addressOf).toArray());
    }

    void boot() {
        cluster.context.trace.note(this + " boots");
        node = new Incarnation(cluster, this);
        node.start();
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
