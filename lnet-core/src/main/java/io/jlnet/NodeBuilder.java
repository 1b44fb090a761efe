package io.jlnet;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.host.Subnets;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.Prerequisites;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.files.ConfigFiles;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Describes a {@link Node} and starts it. The defaults are LNet's. The first interface gives the primary NID. A value
 * that cannot be right throws {@link IllegalArgumentException} at once. Not thread-safe.
 *
 * <pre>{@code
 * try (Node node = new NodeBuilder().networks("o2ib(ens800f0)").start()) {
 *     node.ping(Nid.parse("10.0.0.2@o2ib"), Duration.ofSeconds(5)).join();
 * }
 * }</pre>
 */
public final class NodeBuilder {
    /** Interfaces whose names may have to be looked up on the host. */
    @FunctionalInterface
    private interface InterfaceSource {
        List<NetConfig> resolve() throws LnetException;
    }

    /** Configuration that may have to be read from a file. */
    @FunctionalInterface
    private interface ConfigSource {
        List<Source> read() throws LnetException;
    }

    private final Supplier<List<DriverProvider>> providers;
    private final List<InterfaceSource> interfaceSources = new ArrayList<>();
    private final List<ConfigSource> files = new ArrayList<>();
    private Consumer<String> warnings =
            warning -> LoggerFactory.getLogger(NodeBuilder.class).warn("{}", warning);
    private Host host;
    private UnaryOperator<NetConfig> tuning = config -> config;
    private final Map<StartOption, Value> startOptions = new EnumMap<>(StartOption.class);
    private final Map<Setting, Long> limits = new EnumMap<>(Setting.class);
    private DriverSettings.@Nullable AllowList allowed;
    private Duration transportTimeout = DriverSettings.DEFAULTS.timeout();
    private Duration drainTime = NodeSettings.DEFAULT_DRAIN_TIME;
    private long poolBytes;
    private boolean detectLeaks;
    private boolean automaticNets;
    private Progress progress = Progress.THREAD;
    private @Nullable Executor executor;
    private NodeThreads threads = NodeThreads.DEFAULT;
    private boolean listed;
    private boolean defaultControlSocket;
    private @Nullable Path controlSocket;

    /**
     * Begins with no net but {@code lo}. A node that is given neither a net nor a {@link #port} is a client, and uses the
     * interface that routes to each peer, until {@link Node#addNet} is called.
     */
    public NodeBuilder() {
        this(new LinuxHost(), DriverProvider::installed);
        listed = true;
        automaticNets = true;
    }

    NodeBuilder(Host host, Supplier<List<DriverProvider>> providers) {
        this.host = host;
        this.providers = providers;
    }

    /** Adds an interface, by name or by NID. */
    public NodeBuilder net(NetConfig config) {
        List<NetConfig> one = List.of(config);
        interfaceSources.add(() -> one);
        return this;
    }

    /**
     * Adds every address that this host has in a subnet such as {@code 10.1.0.0/16}, or in several with commas between
     * them. Starting fails if it has none.
     */
    public NodeBuilder subnet(Net net, String subnet) {
        NidList members = Subnets.parse(requireNonNull(net), subnet);
        interfaceSources.add(() -> Subnets.interfacesIn(host, net, members));
        return this;
    }

    /**
     * Adds the interfaces in an LNet {@code networks} string, such as {@code o2ib(ib0,ib1),tcp(eth0)}. As in the
     * kernel, a bare {@code o2ib} means {@code ib0}, and a bare {@code tcp} the first interface that is not the
     * loopback.
     */
    public NodeBuilder networks(String networks) {
        Networks.parse(networks).forEach(item -> interfaceSources.add(() -> List.of(item.resolve(host))));
        return this;
    }

    /**
     * Adds what a file says: an lnet.conf, modprobe's options or an lnet_routes.conf, told apart by content. A folder
     * stands for its modprobe files. All are read together by {@link #start}, which names the file and line of a fault.
     * Their interfaces come after those added otherwise, and their ports, {@code accept} and allow-list apply unless
     * others are set here.
     */
    public NodeBuilder config(Path file) {
        requireNonNull(file);
        files.add(() -> ConfigFiles.read(file));
        return this;
    }

    /** As {@link #config}, for the text of such a file. */
    public NodeBuilder configText(String text) {
        List<Source> one = List.of(new Source("configuration", requireNonNull(text)));
        files.add(() -> one);
        return this;
    }

    /**
     * Receives a warning during {@link #start} for each part of the configuration that is unknown or has no effect. By
     * default they are logged.
     */
    public NodeBuilder onConfigWarning(Consumer<String> listener) {
        warnings = requireNonNull(listener);
        return this;
    }

    /** Changes the settings of every interface, however it is added: {@code tune(net -> net.withConnsPerPeer(4))}. */
    public NodeBuilder tune(UnaryOperator<NetConfig> change) {
        UnaryOperator<NetConfig> earlier = tuning;
        requireNonNull(change);
        tuning = config -> change.apply(earlier.apply(config));
        return this;
    }

    /**
     * Makes the node a server on a port of its own, on tcp and on o2ib, so that any number can share an address. Its
     * NIDs then have that port. With 0 it picks a free one, which {@link Node#nids} tells. Only jlnet peers can talk to
     * such a node, and not through a gateway.
     */
    public NodeBuilder port(int port) {
        return set(StartOption.PORT, port == 0 ? 0 : checkPort(port));
    }

    /** Sets the TCP port that tcp nets listen on and dial; 988 by default. It must be the same on all nodes. */
    public NodeBuilder acceptPort(int port) {
        return set(StartOption.ACCEPT_PORT, checkPort(port));
    }

    /** Sets the RDMA port that o2ib nets listen on and dial; 987 by default. It must be the same on all nodes. */
    public NodeBuilder servicePort(int port) {
        return set(StartOption.SERVICE_PORT, checkPort(port));
    }

    /** On tcp nets, takes an interface's IPv6 address even if it has an IPv4 one. */
    public NodeBuilder preferIpv6() {
        host = host.preferringIpv6();
        return this;
    }

    /**
     * Makes the node a client, which listens on no port. Any number can share an address, also with servers. Its NIDs
     * have a {@linkplain io.jlnet.lnet.Nid#isClient client id}, and peers reach it only over connections that it has made.
     */
    public NodeBuilder dialOnly() {
        return set(StartOption.ACCEPT, "none");
    }

    /** Lets a tcp listener on a port below 1024 take connections from any port, and so from unprivileged users. */
    public NodeBuilder acceptHighPorts() {
        return accept("all");
    }

    /** Makes a tcp listener take only source ports below 1024, even on a higher port: {@code accept=secure}. */
    public NodeBuilder acceptLowPortsOnly() {
        return accept("secure");
    }

    /** Makes an o2ib listener take only source ports below 1024: {@code require_privileged_port=1}. */
    public NodeBuilder requirePrivilegedPort() {
        return set(StartOption.REQUIRE_PRIVILEGED_PORT, 1);
    }

    private NodeBuilder accept(String mode) {
        Value earlier = startOptions.get(StartOption.ACCEPT);
        return earlier != null && earlier.text().equals("none") ? this : set(StartOption.ACCEPT, mode);
    }

    private NodeBuilder set(StartOption option, Object value) {
        startOptions.put(option, option.value(value));
        return this;
    }

    /** Talks to the listed addresses only, so the list takes no port. To reach a peer behind a router, list both. */
    public NodeBuilder allow(NidList peers) {
        allowed = new DriverSettings.AllowList(requireNonNull(peers));
        return this;
    }

    /**
     * Changes one of the bounds on what peers can make the node hold. At the start this overrides a configuration file;
     * a later {@link Node#apply} resets it, unless its text sets it too.
     */
    public NodeBuilder limit(Limit limit, long value) {
        Setting setting = Setting.of(limit);
        limits.put(setting, setting.check(value));
        return this;
    }

    /** Sets how long a connection may make no progress before it is closed; 50 seconds by default. */
    public NodeBuilder transportTimeout(Duration timeout) {
        transportTimeout = Duration.ofNanos(Timeouts.toNanos(timeout));
        return this;
    }

    /** Sets how long {@link Node#close} lets transfers and closed streams finish; 1 second by default. */
    public NodeBuilder drainTime(Duration time) {
        drainTime = time.isZero() ? time : Duration.ofNanos(Timeouts.toNanos(time));
        return this;
    }

    /**
     * Sets the most that the pool behind {@link Node#buffers} may grow to. An o2ib net then starts only if the
     * locked-memory limit allows that much. The default is 256 MiB, or with o2ib what fits that limit if less.
     */
    public NodeBuilder poolBytes(long bytes) {
        if (bytes < Node.MTU) {
            throw new IllegalArgumentException("a buffer pool needs at least 1 MiB, not " + bytes + " bytes");
        }
        poolBytes = bytes;
        return this;
    }

    /** For tests: makes {@link Node#close} throw if a buffer is still open, showing where it was made. */
    public NodeBuilder detectLeaks() {
        detectLeaks = true;
        return this;
    }

    /** Sets what drives the node. */
    public NodeBuilder progress(Progress mode) {
        progress = requireNonNull(mode);
        return this;
    }

    /** Completes futures on an executor, not on the node's own threads. With {@code Runnable::run} that is the loop. */
    public NodeBuilder executor(Executor futures) {
        executor = requireNonNull(futures);
        return this;
    }

    /**
     * Makes every thread of the node and its RPC with a factory, and then names it and makes it a daemon. Virtual
     * threads run only handlers and futures: for its loop and its other work, which sleeps in native code, the node
     * then makes platform threads itself. If the factory gives no thread, {@link #start} throws {@link
     * java.util.concurrent.RejectedExecutionException}, and later the work that needed it fails.
     */
    public NodeBuilder threadFactory(ThreadFactory factory) {
        threads = new NodeThreads(requireNonNull(factory));
        return this;
    }

    /**
     * Keeps the node out of {@code jlnetctl node list}. Without this, a node opens a private control socket, through
     * which its own user and root can inspect and change it. {@link #controlSocket} still opens one.
     */
    public NodeBuilder unlisted() {
        listed = false;
        return this;
    }

    /**
     * Opens the control socket where {@code jlnetctl} looks by default. If another node has that, this one is reached
     * with {@code jlnetctl --node}.
     */
    public NodeBuilder controlSocket() {
        defaultControlSocket = true;
        return this;
    }

    /** Opens the control socket at a path, for {@code jlnetctl --socket}. */
    public NodeBuilder controlSocket(Path socket) {
        defaultControlSocket = false;
        controlSocket = requireNonNull(socket);
        return this;
    }

    /** Starts the node with all its nets, or else leaves nothing behind. The caller must close it. */
    public Node start() throws LnetException {
        Prerequisites.requireSlf4j2();
        if (files.isEmpty()) {
            return startWith(startOptions, limits);
        }
        List<Source> sources = new ArrayList<>();
        for (ConfigSource file : files) {
            sources.addAll(file.read());
        }
        return Warnings.collect(
                warnings, collected -> startWith(ConfigReader.read(sources, host, collected), collected));
    }

    private Node startWith(Config config, Warnings collected) throws LnetException {
        Map<StartOption, Value> options = StartOption.merge(List.of(startOptions, config.startOptions));
        config.settings.putAll(limits);
        Map<Setting, Long> allLimits = new EnumMap<>(config.settings);
        allLimits.keySet().retainAll(Setting.limits());
        ManagedNode node = startWith(options, allLimits);
        try {
            new Configurer(node, collected).add(config, tuning);
            return node;
        } catch (LnetException | RuntimeException | Error e) {
            node.close();
            throw e;
        }
    }

    private ManagedNode startWith(Map<StartOption, Value> options, Map<Setting, Long> allLimits) throws LnetException {
        List<NetConfig> configs = new ArrayList<>();
        for (InterfaceSource source : interfaceSources) {
            source.resolve().stream().map(tuning).forEach(configs::add);
        }
        DriverSettings defaults = DriverSettings.DEFAULTS;
        DriverSettings drivers = new DriverSettings(
                defaults.acceptPort(),
                defaults.servicePort(),
                defaults.accept(),
                defaults.requirePrivilegedPort(),
                allowed == null ? defaults.allowed() : allowed,
                transportTimeout,
                DriverSettings.NO_PORT,
                true);
        for (Map.Entry<StartOption, Value> given : options.entrySet()) {
            if (given.getKey() != StartOption.ALLOW || allowed == null) {
                drivers = given.getKey().set(drivers, given.getValue());
            }
        }
        PoolSettings pool = new PoolSettings(poolBytes, detectLeaks);
        ManagedNode node = NodeFactory.start(
                new NodeSettings(
                        host, providers.get(), drivers, pool, progress, drainTime, executor, socket(), threads),
                allLimits,
                configs,
                new NodeFactory.Control(listed, defaultControlSocket));
        if (automaticNets && configs.isEmpty() && drivers.port() == DriverSettings.NO_PORT) {
            node.startAutomaticNets(tuning);
        }
        return node;
    }

    private @Nullable Path socket() throws LnetException {
        try {
            return defaultControlSocket ? SocketFiles.defaultSocket() : controlSocket;
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot tell where the control socket belongs: " + e, e);
        }
    }

    private static int checkPort(int port) {
        if (port < 1 || port > 0xffff) {
            throw new IllegalArgumentException("a port is 1 to 65535, not " + port);
        }
        return port;
    }
}
