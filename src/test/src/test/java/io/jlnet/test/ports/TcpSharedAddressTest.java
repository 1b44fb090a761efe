package io.jlnet.test.ports;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.net.ServerSocket;

class TcpSharedAddressTest extends SharedAddressContract {

    private final int acceptPort;

    TcpSharedAddressTest() throws IOException {
        try (ServerSocket free = new ServerSocket(0)) {
            acceptPort = free.getLocalPort();
        }
    }

    private NodeBuilder builder() {
        return new NodeBuilder().net(NetConfig.of(Nid.parse("127.0.18.1@tcp"))).acceptPort(acceptPort);
    }

    @Override
    int usualPort() {
        return acceptPort;
    }

    @Override
    Node startPlain() throws LnetException {
        return builder().start();
    }

    @Override
    Node startServer(int port) throws LnetException {
        return builder().port(port).start();
    }

    @Override
    Node startClient() throws LnetException {
        return builder().dialOnly().start();
    }
}
