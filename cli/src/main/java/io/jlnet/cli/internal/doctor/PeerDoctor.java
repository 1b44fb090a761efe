package io.jlnet.cli.internal.doctor;

import io.jlnet.cli.internal.node.OneCallNode;
import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.DoctorCommands;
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
        for (String name : arguments.keySet()) {
            if (!name.equals("peer") && !name.equals("timeout")) {
                throw new IllegalArgumentException("--peer checks the paths to a peer, and takes no --" + name);
            }
        }
        Request check = new Request("doctor peer", arguments);
        Nid peer = DoctorCommands.peerOf(check);
        Duration timeout = RunningNode.TIMEOUT.plus(DoctorCommands.longest(check));
        new RunningNode(socket).rejectPortOptions(request);
        Reply reply = ControlClient.call(socket, check, timeout);
        if (reply != null) {
            return reply;
        }
        try (OneCallNode node = new OneCallNode(request, List.of(peer), null)) {
            return node.checkPeer(check);
        }
    }
}
