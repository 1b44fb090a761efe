package io.jlnet.test.sim;

import io.jlnet.internal.node.PublicLoop;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Topology;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Executor;

/** The part of {@link Node} that RPC stands on, over an engine that has no thread. */
final class NodeFacade {
    private NodeFacade() {}

    static Node of(Engine engine, Admin admin, Buffers buffers, Executor executor) {
        Loop loop = new PublicLoop(engine.loop, nanos -> false, engine.entries, executor);
        List<PeerListener> listeners = engine.liveness.listeners();
        return (Node) Proxy.newProxyInstance(
                Node.class.getClassLoader(),
                new Class<?>[] {Node.class},
                (node, method, arguments) -> switch (method.getName()) {
                    case "loop" -> loop;
                    case "executor" -> executor;
                    case "buffers" -> buffers;
                    case "topology" -> topology(admin);
                    case "newTransfer" -> whileOpen(engine).newTransfer(1);
                    case "newMatchEntry" -> whileOpen(engine).newMatchEntry(1);
                    case "addPeerListener" -> listeners.add((PeerListener) arguments[0]);
                    case "removePeerListener" -> listeners.remove((PeerListener) arguments[0]);
                    case "hashCode" -> engine.hashCode();
                    case "equals" -> node == arguments[0];
                    default -> throw new UnsupportedOperationException(method.getName() + " is not simulated");
                });
    }

    private static Topology topology(Admin admin) {
        return (Topology) Proxy.newProxyInstance(
                Node.class.getClassLoader(), new Class<?>[] {Topology.class}, (topology, method, arguments) -> {
                    if (!method.getName().equals("disconnect")) {
                        throw new UnsupportedOperationException(method.getName() + " is not simulated");
                    }
                    return admin.disconnect((Nid) arguments[0]);
                });
    }

    private static Engine whileOpen(Engine engine) {
        engine.transfers.requireOpen();
        return engine;
    }
}
