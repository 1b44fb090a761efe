package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.inprocess.Fabric;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.files.ConfigReport;
import io.jlnet.internal.ops.control.files.RequestFiles;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A host with named interfaces, its node on an in-process network, and the commands for files. */
final class Machine implements Host, AutoCloseable {
    /** Of the interfaces that are set up. */
    final List<String> addresses = new CopyOnWriteArrayList<>(List.of(
            "lo 127.0.0.1",
            "eth0 192.0.2.5",
            "eth0 192.0.2.6",
            "eth1 192.0.2.130",
            "ib0 198.51.100.40",
            "ib1 198.51.100.41",
            "eth0 2001:db8::5"));

    final Set<String> withoutCarrier = new CopyOnWriteArraySet<>();

    /** Runs after each look at the addresses. */
    volatile Runnable onLook = () -> {};

    final Fabric fabric = new Fabric(1);
    final ManagedNode node;
    final List<Nid> claimed = new ArrayList<>();
    boolean omniPath;
    boolean rdma = true;
    /** How many interfaces find their port taken, from now on. */
    int portsInUse;

    private final Commands commands;

    Machine() {
        node = NodeFactory.start(settings(this));
        commands = new Commands(node, NodeOwner.APPLICATION);
    }

    private NodeSettings settings(Host host) {
        return new NodeSettings(
                host,
                fabric.providers(),
                DriverSettings.DEFAULTS,
                new PoolSettings(0, false),
                Progress.THREAD,
                Duration.ZERO,
                null,
                null);
    }

    /** Starts another node on the same network. */
    ManagedNode neighbour(String... nids) throws LnetException {
        return NodeFactory.start(
                settings(fabric),
                Stream.of(nids).map(Nid::parse).map(NetConfig::of).toList());
    }

    static String resource(String name) {
        try (InputStream input = Machine.class.getResourceAsStream(name)) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the canonical form, and then the warnings as comments. */
    String convert(String text) {
        Warnings warnings = new Warnings();
        Config config = ConfigReader.read(List.of(new Source("f", text)), this, warnings);
        config.requireComplete();
        return YamlWriter.write(ConfigReport.of(config))
                + warnings.all().stream().map(line -> "# " + line + "\n").collect(Collectors.joining());
    }

    /** Takes a line such as {@code import --del}, and the files. */
    Reply call(String line, String... texts) {
        List<Source> files = Stream.of(texts).map(text -> new Source("f", text)).toList();
        return commands.execute(RequestFiles.attach(request(line), files));
    }

    static Request request(String line) {
        String[] parts = line.split(" --", -1);
        Map<String, String> arguments = new LinkedHashMap<>();
        Stream.of(parts)
                .skip(1)
                .map(part -> part.split(" ", 2))
                .forEach(pair -> arguments.put(pair[0], pair.length == 1 ? "true" : pair[1]));
        return new Request(parts[0], arguments);
    }

    Reply run(String line, String... texts) {
        Reply reply = call(line, texts);
        assertThat(reply.errors()).as("%s of %s", line, List.of(texts)).isEmpty();
        return reply;
    }

    String print(String line, String... texts) {
        return YamlWriter.write(run(line, texts).result());
    }

    List<String> nids() {
        return node.nids().stream().map(Nid::toString).toList();
    }

    @Override
    public List<HostInterface> addresses(Net net) {
        List<String> now = List.copyOf(addresses);
        onLook.run();
        return now.stream()
                .map(line -> line.split(" ", -1))
                .filter(words -> net.type() == Net.TCP.type() || !words[1].contains(":"))
                .map(words -> new HostInterface(Nid.parse(words[1] + "@" + net), words[0], 0))
                .toList();
    }

    @Override
    public HostInterface resolve(NetConfig config) throws LnetException {
        return addresses(config.net()).stream()
                .filter(each -> config.nid() == null || each.nid().equals(config.nid()))
                .filter(each -> config.interfaceName() == null || each.name().equals(config.interfaceName()))
                .findFirst()
                .orElseThrow(() -> config.nid() == null
                        ? new LnetException(Reason.NO_SUCH_INTERFACE, "no interface " + config.interfaceName())
                        : new LnetException(Reason.NO_ADDRESS, "no address " + config.nid()));
    }

    @Override
    public boolean isReady(HostInterface chosen) {
        return !withoutCarrier.contains(chosen.name());
    }

    @Override
    public boolean hasOmniPath() {
        return omniPath;
    }

    @Override
    public Claim claim(HostInterface chosen) throws LnetException {
        if (!rdma && chosen.nid().net().type() == Net.O2IB.type()) {
            throw new LnetException(Reason.NO_RDMA_DEVICE, "no device");
        }
        if (portsInUse > 0) {
            portsInUse--;
            throw new LnetException(Reason.PORT_IN_USE, "port taken");
        }
        claimed.add(chosen.nid());
        return fabric.claim(chosen);
    }

    @Override
    public long lockedMemoryLimit() {
        return Long.MAX_VALUE;
    }

    @Override
    public void close() {
        commands.close();
        node.close();
    }
}
