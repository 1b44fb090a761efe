package io.jlnet.cli.internal.doctor;

import io.jlnet.cli.internal.doctor.kernel.KernelSources;
import io.jlnet.cli.internal.node.OneCallNode;
import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.DoctorCommands;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code doctor --peer}: runs the peer check in the running node, or else in a one-call node. */
final class PeerDoctor {

    private PeerDoctor() {}

    static Reply run(Path socket, Request request) throws IOException {
        Map<String, String> arguments = new HashMap<>(request.arguments());
        arguments.keySet().removeAll(RunningNode.PORT_OPTIONS);
        arguments.remove("for-node");
        for (String name : arguments.keySet()) {
            if (!List.of("peer", "timeout", "source").contains(name)) {
                throw new IllegalArgumentException("--peer checks the paths to a peer, and takes no --" + name);
            }
        }
        Nid peer = DoctorCommands.peerOf(request);
        Nid source = request.has("source") ? sourceOf(request.text("source"), peer) : null;
        if (source != null) {
            arguments.put("source", source.toString());
        }
        Request check = new Request("doctor peer", arguments);
        Duration timeout = RunningNode.TIMEOUT.plus(DoctorCommands.longest(check));
        new RunningNode(socket).rejectPortOptions(request);
        Reply reply = ControlClient.call(socket, check, timeout);
        if (reply == null && !request.has("for-node")) {
            reply = KernelSources.check(request, check, peer, source);
        }
        if (reply != null) {
            return reply;
        }
        try (OneCallNode node = new OneCallNode(request, List.of(peer), source)) {
            return node.checkPeer(check);
        }
    }

    /** An address without a net is on the peer's. */
    private static Nid sourceOf(String text, Nid peer) {
        Nid source = Nid.resolve(text.contains("@") ? text : text + "@" + peer.net());
        if (source.equals(Nid.ANY)
                || (source.net().type() != Net.TCP.type() && !source.net().isRdma())) {
            throw new IllegalArgumentException("--source takes a tcp or o2ib NID of this host, not " + source);
        }
        return source;
    }
}
