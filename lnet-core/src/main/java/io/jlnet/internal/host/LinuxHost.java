package io.jlnet.internal.host;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.host.checks.ConflictChecks;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.PortChecks;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The Linux machine, and the network namespace, that this process runs in. */
public final class LinuxHost implements Host {

    private final HostFiles files;
    private final boolean prefersIpv6;

    public LinuxHost() {
        this(Path.of("/"));
    }

    /** Reads /proc and /sys under another root. */
    LinuxHost(Path root) {
        this(new HostFiles(root), false);
    }

    private LinuxHost(HostFiles files, boolean prefersIpv6) {
        this.files = files;
        this.prefersIpv6 = prefersIpv6;
    }

    @Override
    public Host preferringIpv6() {
        return new LinuxHost(files, true);
    }

    @Override
    public HostInterface resolve(NetConfig config) throws LnetException {
        return find(config, NetworkDevice::enabled);
    }

    private HostInterface find(NetConfig config, Predicate<NetworkDevice> usable) throws LnetException {
        Nid nid = config.nid();
        String name = config.interfaceName();
        if (config.net().equals(Net.LO)) {
            throw new LnetException(Reason.BAD_ARGUMENT, "every node has 0@lo; it cannot be added");
        }
        if (nid != null && nid.isLarge()) {
            checkLargeNid(nid);
        }
        List<NetworkDevice> devices = devices();
        if (nid != null && nid.isLarge() && devices.stream().noneMatch(NetworkDevice::hasIpv6)) {
            throw new LnetException(
                    Reason.NO_ADDRESS,
                    "cannot use " + nid + ": IPv6 is off on this host, or in this JVM (java.net.preferIPv4Stack)");
        }
        NetworkDevice device = name != null ? named(name, devices) : holding(requireNonNull(nid), devices);
        if (device != null && nid == null) {
            nid = nidsOn(List.of(device), config.net()).stream()
                    .map(HostInterface::nid)
                    .findFirst()
                    .orElse(null);
        }
        if (device == null || !usable.test(device) || nid == null || !device.has(nid.inetAddress())) {
            throw whyUnusable(config, device == null ? name : device.name());
        }
        HostInterface chosen = new HostInterface(nid, device.name(), device.speedMbit());
        // An IPv6 address stays tentative for as long as there is no carrier.
        if (device.running()) {
            requireBindable(chosen);
        }
        return chosen;
    }

    private void requireBindable(HostInterface chosen) throws LnetException {
        String reason = new Ipv6States(files).whyUnbindable(chosen.nid().inetAddress());
        if (reason != null) {
            throw new LnetException(Reason.NO_ADDRESS, "on interface " + chosen.name() + ", " + reason);
        }
    }

    private static void checkLargeNid(Nid nid) throws LnetException {
        String problem = null;
        if (!takesIpv6(nid.net())) {
            problem = nid.net() + " takes IPv4 addresses only";
        } else if (nid.address().length != 16 || !(nid.inetAddress() instanceof Inet6Address)) {
            problem = "its address is neither plain IPv4 nor IPv6";
        } else if (nid.inetAddress().isLinkLocalAddress()) {
            problem = "its address is link-local, and a NID cannot say of which link; use a global or unique local one";
        }
        if (problem != null) {
            throw new LnetException(Reason.BAD_ARGUMENT, "cannot use " + nid + ": " + problem);
        }
    }

    private static boolean takesIpv6(Net net) {
        return net.type() == Net.TCP.type();
    }

    private LnetException whyUnusable(NetConfig config, @Nullable String name) throws LnetException {
        Snapshot host = snapshot();
        Nid nid = config.nid();
        Finding found = name == null ? null : InterfaceChecks.obstacle(new Nic(host, name), config.net());
        if (nid != null && (found == null || found.reason() == Reason.NO_ADDRESS)) {
            found = InterfaceChecks.foreignAddress(host, nid, name);
        }
        return found != null
                ? found.toException()
                : new LnetException(Reason.INTERFACE_DOWN, "interface " + name + " was not ready a moment ago");
    }

    @Override
    public List<HostInterface> addresses(Net net) throws LnetException {
        return nidsOn(
                devices().stream()
                        .filter(device -> device.enabled() && !device.isLabel())
                        .toList(),
                net);
    }

    private List<HostInterface> nidsOn(List<NetworkDevice> devices, Net net) {
        List<HostInterface> all = new ArrayList<>();
        for (NetworkDevice device : devices) {
            for (InetAddress address : device.addresses()) {
                if (takesIpv6(net) || !(address instanceof Inet6Address)) {
                    all.add(new HostInterface(Nid.of(address, net), device.name(), device.speedMbit()));
                }
            }
        }
        all.sort(Comparator.comparing(each -> each.nid().isLarge() != prefersIpv6));
        return all;
    }

    private List<NetworkDevice> devices() throws LnetException {
        return NetworkDevice.listOrFail(files);
    }

    private static @Nullable NetworkDevice named(String name, List<NetworkDevice> devices) {
        return devices.stream()
                .filter(device -> device.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable NetworkDevice holding(Nid nid, List<NetworkDevice> devices) {
        return devices.stream()
                .filter(device -> device.has(nid.inetAddress()))
                .min(Comparator.comparing((NetworkDevice device) -> !device.running())
                        .thenComparing(device -> !device.enabled()))
                .orElse(null);
    }

    @Override
    public Snapshot snapshot() throws LnetException {
        return new HostSurvey(files).take();
    }

    @Override
    public void checkNodeGuid(HostInterface chosen) throws LnetException {
        Finding zero = RdmaSurvey.hasZeroGuid(files) ? PortChecks.zeroGuid(new Nic(snapshot(), chosen.name())) : null;
        if (zero != null) {
            throw zero.toException();
        }
    }

    @Override
    public @Nullable Finding listener(HostInterface chosen, int port) {
        Snapshot held = new Snapshot(new HostSurvey(files).listeners(port))
                .with(Map.of("process/accept_port", Integer.toString(port)));
        return ConflictChecks.portHeld(
                held, AddressText.of(chosen.nid().inetAddress()), chosen.nid().net());
    }

    @Override
    public void check(HostInterface chosen) throws LnetException {
        if (!NetworkDevice.isUpWithAddress(chosen.name(), chosen.nid().inetAddress())) {
            requireDescriptors();
            try {
                find(NetConfig.of(chosen.nid()).withInterface(chosen.name()), NetworkDevice::running);
            } catch (LnetException e) {
                requireDescriptors();
                throw e;
            }
        }
    }

    /** With fewer than two free descriptors, Java silently omits addresses from its lists. A selector needs two. */
    private static void requireDescriptors() throws LnetException {
        try {
            Selector.open().close();
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot look at the interfaces: " + e.getMessage(), e);
        }
    }

    @Override
    public boolean isBond(HostInterface chosen) {
        return files.exists("sys/class/net/" + chosen.link() + "/bonding");
    }

    @Override
    public @Nullable SharedSubnet sharedSubnet(HostInterface chosen) throws LnetException {
        try {
            return SharedSubnet.find(chosen, devices());
        } catch (SocketException e) {
            throw NetworkDevice.cannotList(e);
        }
    }

    /** Returns whether this process has CAP_NET_ADMIN. */
    public boolean mayChangeRoutes() {
        return new ProcessLimits(files).mayChangeRoutes();
    }

    /** Returns the lowest TCP port that this process may bind. */
    public long lowestPort() {
        return new ProcessLimits(files).lowestPort();
    }

    public boolean hasIpv6() {
        return files.exists("proc/net/if_inet6");
    }

    /** Returns the addresses on which any node of this network namespace has a tcp NID. */
    public List<InetAddress> addressesWithTcpNids() {
        return new PortHolders(files).addressesWithTcpLocks();
    }

    @Override
    public boolean hasOmniPath() {
        return files.names(RdmaSurvey.DEVICES).stream()
                .anyMatch(name -> name.startsWith("hfi") || name.startsWith("qib"));
    }

    @Override
    public Claim claim(HostInterface chosen) throws LnetException {
        return claim(chosen, 0, false);
    }

    @Override
    public Claim claim(HostInterface chosen, int port, boolean listens) throws LnetException {
        try {
            return claims(chosen, port).forNode(listens);
        } catch (IOException e) {
            throw failureToLock(chosen, e);
        }
    }

    @Override
    public Claim borrow(HostInterface chosen, int port) throws LnetException {
        try {
            boolean primary = isPrimary(chosen.nid().inetAddress());
            return new KernelLnet(files).givingWay(claims(chosen, port).forClient(), chosen.nid(), primary);
        } catch (IOException e) {
            throw failureToLock(chosen, e);
        }
    }

    private NidClaims claims(HostInterface chosen, int port) throws LnetException {
        requireBindable(chosen);
        Nid nid = chosen.nid();
        String kernel = new KernelLnet(files).evidence(nid, isPrimary(nid.inetAddress()));
        if (kernel != null) {
            throw ConflictChecks.nidHeld(kernel, chosen.name()).toException();
        }
        return new NidClaims(files, chosen, port);
    }

    private static LnetException failureToLock(HostInterface chosen, IOException e) {
        return e instanceof LnetException refusal
                ? refusal
                : new LnetException(Reason.SYSTEM_ERROR, "cannot lock " + chosen.nid() + ": " + e.getMessage(), e);
    }

    private boolean isPrimary(InetAddress address) throws LnetException {
        return devices().stream()
                .anyMatch(device -> !device.isLabel() && device.addresses().indexOf(address) == 0);
    }

    @Override
    public Nid sourceFor(Nid peer) throws LnetException {
        try {
            return Nid.of(IpRoutes.sourceFor(peer.inetAddress()), peer.net());
        } catch (IOException | UncheckedIOException | IllegalStateException e) {
            throw PeerCause.NO_ROUTE
                    .broken(
                            "this host has no route to " + peer,
                            String.valueOf(e.getMessage()),
                            "check the address, and this host's routes with 'ip route'")
                    .toException();
        }
    }

    @Override
    public List<InetAddress> addressesOf(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    @Override
    public boolean mayListen(int port) {
        return port >= new ProcessLimits(files).lowestPort();
    }

    @Override
    public int freePort() throws LnetException {
        try (ServerSocket probe = new ServerSocket(0)) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new LnetException(Reason.PORT_IN_USE, "cannot find a free port: " + e.getMessage(), e);
        }
    }

    @Override
    public long lockedMemoryLimit() {
        return new ProcessLimits(files).lockedMemory();
    }

    @Override
    public int pageSize() {
        return PageSize.read(files.root().resolve("proc/self"));
    }
}
