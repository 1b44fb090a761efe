package io.jlnet;

import io.jlnet.internal.rpc.client.Client;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.security.SecureRandom;

/** Starts RPC servers and clients on a node. They use its portals 61 to 63. Close them before the node. */
public final class Rpc {
    /** The most bytes in the body of a request or a reply. More than that is for bulk. */
    public static final int MAX_BODY = Frame.MAX_BODY;

    private Rpc() {}

    /**
     * Serves calls until the result is closed. A node can have many services, and refuses calls to any other at once.
     *
     * @throws IllegalStateException if the node already serves this name, or is closed
     */
    public static RpcServer serve(Node node, Service service) {
        return Server.start(node, service, new SecureRandom().nextLong());
    }

    /** Returns a client that can call any service on any node. */
    public static RpcClient client(Node node) {
        return Client.start(node, new SecureRandom().nextLong());
    }
}
