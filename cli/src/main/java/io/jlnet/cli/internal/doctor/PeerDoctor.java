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

/** {@code doctor --peer}: has the running node climb the layers to a peer, or else a node of its own. */
final class PeerDoctor {

    private PeerDoctor() {}

    static Reply run(Path socket, Request request) throws IOException {
        Map<String, String> arguments = new HashMap<>(request.arguments());
        arguments.keySet().removeAll(RunningNode.PORTS);
        for (String name : arguments.keySet()) {
            if (!name.equals("peer") && !name.equals("timeout")) {
                throw new IllegalArgumentException("--peer examines the way to a peer, and takes no --" + name);
            }
        }
        Request climb = new Request("doctor peer", arguments);
        Nid peer = DoctorCommands.peerOf(climb);
        Duration patience = RunningNode.PATIENCE.plus(DoctorCommands.longest(climb));
        new RunningNode(socket).refusePorts(request);
        Reply reply = ControlClient.call(socket, climb, patience);
        if (reply != null) {
            return reply;
        }
        try (OneCallNode node = new OneCallNode(request, List.of(peer), null)) {
            return node.examine(climb);
        }
    }
}
