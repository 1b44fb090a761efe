package io.jlnet.test.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** A server and a client on loopback tcp, with addresses and a port that no other test run is likely to have. */
final class TcpNodes implements AutoCloseable {
    private static final String PREFIX = "127." + (1 + ProcessHandle.current().pid() % 250) + ".251.";

    final Node server;
    final Node client;

    TcpNodes() throws IOException, LnetException {
        int port = freePort();
        server = start(PREFIX + 1, port);
        client = start(PREFIX + 2, port);
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    static Node start(String address, int acceptPort) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(Nid.parse(address)))
                .acceptPort(acceptPort)
                .unlisted()
                .start();
    }

    InetSocketAddress serverAddress(int port) {
        return new InetSocketAddress(PREFIX + 1, port);
    }

    /** Fails if a node has met a broken protocol or an exception on its loop. */
    @Override
    public void close() {
        try (server;
                client) {
            for (Node node : new Node[] {server, client}) {
                assertThat(node.counters().protocolErrors()).isZero();
                assertThat(node.counters().exceptions()).isZero();
            }
        }
    }
}
