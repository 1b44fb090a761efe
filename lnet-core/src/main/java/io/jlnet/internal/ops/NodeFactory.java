package io.jlnet.internal.ops;

import io.jlnet.internal.node.DefaultManagedNode;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.ControlServer;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import java.util.List;
import java.util.Map;

/** Starts a node together with its configuration front end and its control socket. */
public final class NodeFactory {
    /**
     * How jlnetctl finds a node.
     *
     * @param listed whether it is among this user's nodes
     * @param isDefaultSocket whether its named socket is the default one, which another node may have
     */
    public record Control(boolean listed, boolean isDefaultSocket) {}

    private NodeFactory() {}

    /** Starts a node that has only {@code lo}, and no control socket. */
    public static ManagedNode start(NodeSettings settings) {
        return DefaultManagedNode.start(settings, NodeConfiguration::new);
    }

    /** Starts a node with its nets and its control socket, or else leaves nothing behind. */
    public static ManagedNode start(NodeSettings settings, List<NetConfig> configs) throws LnetException {
        return start(settings, Map.of(), configs);
    }

    /** As {@link #start(NodeSettings, List)}, with limits that hold from before the first net. */
    public static ManagedNode start(NodeSettings settings, Map<Setting, Long> limits, List<NetConfig> configs)
            throws LnetException {
        return start(settings, limits, configs, new Control(false, false));
    }

    public static ManagedNode start(
            NodeSettings settings, Map<Setting, Long> limits, List<NetConfig> configs, Control control)
            throws LnetException {
        DefaultManagedNode node = DefaultManagedNode.start(settings, NodeConfiguration::new);
        try {
            node.setInitialLimits(limits);
            node.addNets(configs);
            ControlServer server =
                    ControlServer.openFor(node, settings.controlSocket(), control.listed, control.isDefaultSocket);
            if (server != null) {
                node.closeFirst(server::close);
            }
            return node;
        } catch (LnetException | RuntimeException | Error e) {
            node.close();
            throw e;
        }
    }
}
