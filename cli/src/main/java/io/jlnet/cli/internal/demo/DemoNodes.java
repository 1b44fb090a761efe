package io.jlnet.cli.internal.demo;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.concurrent.ThreadLocalRandom;

/** The two ends of the demo. They are one node if both have the same address. */
record DemoNodes(Node client, Node server) implements AutoCloseable {
    private static final int ATTEMPTS = 8;
    /** Ports that need no privilege, below the ephemeral ones. */
    private static final int FIRST_PORT = 20_000;

    private static final int PORTS = 10_000;

    /** Starts the nodes on a free port, and on the first net of their type whose NIDs nobody holds. */
    static DemoNodes start(Nid client, Nid server) throws LnetException {
        int number = 0;
        for (int attempt = 1; ; attempt++) {
            Net net = Net.of(client.net().type(), number);
            try {
                return start(
                        Nid.of(client.address(), net),
                        Nid.of(server.address(), net),
                        FIRST_PORT + ThreadLocalRandom.current().nextInt(PORTS));
            } catch (LnetException e) {
                if (attempt == ATTEMPTS || (e.reason() != Reason.NID_IN_USE && e.reason() != Reason.PORT_IN_USE)) {
                    throw e;
                }
                number += e.reason() == Reason.NID_IN_USE ? 1 : 0;
            }
        }
    }

    private static DemoNodes start(Nid client, Nid server, int port) throws LnetException {
        NidList eachOther = NidList.parse(client + " " + server);
        Node first = node(client, port, eachOther);
        try {
            return new DemoNodes(first, client.equals(server) ? first : node(server, port, eachOther));
        } catch (LnetException | RuntimeException e) {
            first.close();
            throw e;
        }
    }

    private static Node node(Nid nid, int port, NidList allowed) throws LnetException {
        return new NodeBuilder()
                .unlisted()
                .acceptPort(port)
                .servicePort(port)
                .allow(allowed)
                .net(NetConfig.of(nid))
                .start();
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
