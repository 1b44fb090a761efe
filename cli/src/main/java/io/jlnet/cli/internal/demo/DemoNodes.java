package io.jlnet.cli.internal.demo;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;

/** The two ends of the demo, on one address. */
record DemoNodes(Node client, Node server) implements AutoCloseable {

    static DemoNodes start(Nid address) throws LnetException {
        Node server = builder(address).port(0).start();
        try {
            return new DemoNodes(builder(address).dialOnly().start(), server);
        } catch (LnetException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private static NodeBuilder builder(Nid address) {
        return new NodeBuilder()
                .unlisted()
                .allow(NidList.parse(address.toString()))
                .net(NetConfig.of(address));
    }

    Nid clientNid() {
        return client.nids().get(0);
    }

    Nid serverNid() {
        return server.nids().get(0);
    }

    @Override
    public void close() {
        try (server) {
            client.close();
        }
    }
}
