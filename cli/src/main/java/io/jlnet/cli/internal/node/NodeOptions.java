package io.jlnet.cli.internal.node;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.files.ModprobeFiles;
import io.jlnet.internal.ops.control.files.NodeStart;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.Map;

/** Makes the node for a first command, such as {@code lnet configure} or {@code net add}. */
final class NodeOptions {
    private final NodeStart start;
    private final DriverSettings settings;
    private final boolean large;

    NodeOptions(Request first, Map<String, String> inherited) throws LnetException {
        start = new NodeStart(first, inherited, ModprobeFiles.ofHost());
        settings = start.settings();
        large = first.isSet("large");
    }

    /** Starts a node with no net. */
    ManagedNode start() throws LnetException {
        NodeBuilder builder = large ? new NodeBuilder().preferIpv6() : new NodeBuilder();
        ManagedNode node = (ManagedNode) builder.unlisted().start();
        node.endAutomaticNets();
        node.setDriverSettings(settings);
        return node;
    }

    /** Starts a node that only dials. */
    ManagedNode startDialOnly() throws LnetException {
        return startDialOnly(settings.acceptPort(), settings.servicePort());
    }

    static ManagedNode startDialOnly(int acceptPort, int servicePort) throws LnetException {
        ManagedNode node = (ManagedNode) new NodeBuilder()
                .unlisted()
                .acceptPort(acceptPort)
                .servicePort(servicePort)
                .dialOnly()
                .start();
        node.endAutomaticNets();
        return node;
    }

    /** Returns the warnings. */
    List<String> loadModuleOptions(ManagedNode node) throws LnetException {
        return start.load(node);
    }

    /** Throws if a later {@code lnet configure} asks for settings other than those of the running node. */
    void requireSame(Request later, DriverSettings running) throws LnetException {
        later.allowOnly("port", "accept-port", "service-port", "accept", "allow", "large");
        NodeStart.requireSame(later, running);
        if (later.has("large") && later.isSet("large") != large) {
            throw NodeStart.alreadyRunning("large", large);
        }
    }
}
