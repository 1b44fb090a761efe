package io.jlnet.test.sim;

import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;

/** Ends the trace of a failed run with what each node holds. */
final class StateDump {
    private StateDump() {}

    static void show(Cluster cluster) {
        Trace trace = cluster.context.trace;
        for (Machine machine : cluster.machines) {
            Incarnation node = machine.node;
            if (machine.plan.isRouter()) {
                node.engine
                        .forwarder
                        .pools()
                        .forEach(pool -> trace.show(machine + " " + pool.count + ": " + pool.credits.status()));
            }
            node.admin.routes().forEach(route -> trace.show(machine + " " + route));
            for (Peer peer : node.engine.peers.peers()) {
                for (PeerInterface remote : peer.interfaces()) {
                    trace.show(machine + " lends " + remote.nid + " of " + peer.primaryNid() + " "
                            + remote.credits.status() + ", and as a router " + remote.routerCredits.status());
                }
            }
            for (LocalInterface local : node.nodeInterfaces.all()) {
                local.link().connections().forEach(row -> trace.show(machine + " " + local.nid + " has " + row));
            }
        }
    }
}
