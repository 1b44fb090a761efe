package io.jlnet;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.loop.Timeouts;
import io.jlnet.internal.node.DefaultNode;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Describes a {@link Node} and starts it. The defaults are LNet's. Not thread-safe. */
public final class NodeBuilder {
    private final List<NetConfig> nets = new ArrayList<>();
    private int acceptPort = DriverSettings.DEFAULTS.acceptPort();
    private int servicePort = DriverSettings.DEFAULTS.servicePort();
    private boolean listen = true;
    private boolean acceptHighPorts;
    private Predicate<Nid> allowed = DriverSettings.DEFAULTS.allowed();
    private Duration transportTimeout = DriverSettings.DEFAULTS.timeout();

    /** Begins with no net but {@code lo}. */
    public NodeBuilder() {}

    /** Adds an interface. The first gives the primary NID. */
    public NodeBuilder net(NetConfig config) {
        nets.add(requireNonNull(config));
        return this;
    }

    /** Sets the TCP port that tcp nets listen on and dial; 988 by default. It must be the same on all nodes. */
    public NodeBuilder acceptPort(int port) {
        acceptPort = checkPort(port);
        return this;
    }

    /** Sets the RDMA port that o2ib nets listen on and dial; 987 by default. It must be the same on all nodes. */
    public NodeBuilder servicePort(int port) {
        servicePort = checkPort(port);
        return this;
    }

    /** Listens on no port. Peers can then reach this node only over connections that it has made. */
    public NodeBuilder dialOnly() {
        listen = false;
        return this;
    }

    /** Lets a tcp listener on a port below 1024 take connections from any port, and so from unprivileged users. */
    public NodeBuilder acceptHighPorts() {
        acceptHighPorts = true;
        return this;
    }

    /** Talks to the listed NIDs only. */
    public NodeBuilder allow(NidList peers) {
        allowed = peers::contains;
        return this;
    }

    /** Sets how long a connection may make no progress before it is closed; 50 seconds by default. */
    public NodeBuilder transportTimeout(Duration timeout) {
        transportTimeout = Duration.ofNanos(Timeouts.toNanos(timeout));
        return this;
    }

    /** Starts the node with all its nets, or else leaves nothing behind. The caller must close it. */
    public Node start() throws LnetException {
        DriverSettings drivers =
                new DriverSettings(acceptPort, servicePort, listen, acceptHighPorts, allowed, transportTimeout);
        Node node = DefaultNode.start(new NodeSettings(new LinuxHost(), NodeSettings.installedProviders(), drivers));
        try {
            for (NetConfig config : nets) {
                node.addNet(config);
            }
            return node;
        } catch (LnetException | RuntimeException e) {
            node.close();
            throw e;
        }
    }

    private static int checkPort(int port) {
        if (port < 1 || port > 0xffff) {
            throw new IllegalArgumentException("a port is 1 to 65535, not " + port);
        }
        return port;
    }
}
