package io.jlnet;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.rpc.client.Client;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.jvm.Preload;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.ClientOptions;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.security.SecureRandom;
import java.util.Map;
import java.util.stream.Collectors;

/** Starts RPC servers and clients on a node. They use its portals 61 to 63. Close them before the node. */
public final class Rpc {
    /** The most bytes of a body that travel in one message, and in an inline handler's reply. More move as bulk. */
    public static final int MAX_BODY = RpcHeader.MAX_BODY;

    private static final String CLASSES = """
            internal.rpc.client.Attempts internal.rpc.client.Binding internal.rpc.client.CallFailures
            internal.rpc.client.ExposedBulk internal.rpc.client.OperationQueue internal.rpc.client.ResendTimer
            internal.rpc.client.BlockingSend internal.rpc.client.InterceptedSend internal.rpc.server.InterceptedCall
            internal.rpc.transport.OutcomeListeners internal.rpc.wire.Metadata
            internal.rpc.client.ReplyHandler internal.rpc.client.ParentRequest internal.rpc.transport.Cancellation
            internal.rpc.client.Cancels internal.rpc.client.ParkedCalls internal.rpc.server.Parking
            internal.rpc.server.ParkedAnswers internal.rpc.server.QuotaSlot
            internal.rpc.client.CallBulk internal.rpc.client.IncomingReply internal.rpc.client.PushedBytes
            internal.rpc.server.CallTransfers internal.rpc.server.HandlerThreads
            internal.rpc.server.CallerBulk internal.rpc.server.LargeBody internal.rpc.server.LargeReply
            internal.access.BodyLimit internal.rpc.wire.BulkArea internal.runtime.jvm.HeapBudget
            internal.rpc.server.BulkChunk internal.rpc.server.BulkTransfer internal.rpc.server.GoawaySender
            internal.rpc.server.LossDetector internal.rpc.server.ServedCall internal.rpc.server.WaitQueue
            internal.rpc.transport.OutgoingMessage internal.rpc.wire.ReplyStatus
            internal.rpc.client.ArrivingSource internal.rpc.server.CallerSource internal.rpc.transport.PullProgress
            internal.rpc.transport.UnfinishedPulls internal.runtime.memory.Overlap
            """;

    private Rpc() {}

    /**
     * Serves calls until the result is closed. A node can have many services, and refuses calls to any other at once.
     *
     * @throws IllegalStateException if the node already serves this name, or is closed; or if none of its interfaces
     *     could listen, unless it was built with {@link NodeBuilder#dialOnly}
     */
    public static RpcServer serve(Node node, Service service) {
        Preload.initialize(CLASSES);
        if (node instanceof ManagedNode managed) {
            requireListener(managed, service);
        }
        return Server.start(node, service, new SecureRandom().nextLong());
    }

    private static void requireListener(ManagedNode node, Service service) {
        Map<Nid, String> failures = node.listenFailures();
        if (!failures.isEmpty() && failures.keySet().containsAll(node.nids())) {
            throw new IllegalStateException(failures.entrySet().stream()
                    .map(failure -> failure.getKey() + ": " + failure.getValue())
                    .collect(Collectors.joining(
                            "; ",
                            "cannot serve '" + service.name() + "', since no client can dial this node. ",
                            ". To serve only the peers that it dials, build it with dialOnly()")));
        }
    }

    /** Returns a client that can call any service on any node. */
    public static RpcClient client(Node node) {
        return client(node, ClientOptions.defaults());
    }

    /** As {@link #client(Node)}, with other settings than the default ones. */
    public static RpcClient client(Node node, ClientOptions options) {
        Preload.initialize(CLASSES);
        return Client.start(node, options, new SecureRandom().nextLong());
    }
}
