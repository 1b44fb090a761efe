package io.jlnet.test.rpc;

import io.jlnet.lnet.Node;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.net.InetAddress;

/** Each node has a port of its own, and reaches the other through a relay. */
class TcpRpcTest extends RpcContract {
    private Relay toServer;
    private Relay toClient;

    @Override
    void connect() throws IOException {
        LoopbackNodes servers = new LoopbackNodes();
        serverNode = servers.builder().start();
        LoopbackNodes clients = new LoopbackNodes();
        clientNode = clients.builder().start();
        toServer = new Relay(addressOf(serverNode), clients.port(), servers.port());
        toClient = new Relay(addressOf(clientNode), servers.port(), clients.port());
    }

    private static InetAddress addressOf(Node node) throws IOException {
        String nid = node.nids().get(0).toString();
        return InetAddress.getByName(nid.substring(0, nid.indexOf('@')));
    }

    @Override
    void breakConnections() {
        toServer.cut();
        toClient.cut();
    }

    @Override
    void afterClose() throws IOException {
        toServer.close();
        toClient.close();
    }
}
