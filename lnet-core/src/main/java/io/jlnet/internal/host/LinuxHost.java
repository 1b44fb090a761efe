package io.jlnet.internal.host;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The Linux machine, and the network namespace, that this process runs in. */
public final class LinuxHost implements Host {
    private static final int CAP_IPC_LOCK = 14;
    private static final int MOST_CANDIDATES = 16;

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
        Nid nid = config.nid();
        String name = config.interfaceName();
        if (config.net().equals(Net.LO)) {
            throw new LnetException(Reason.BAD_ARGUMENT, "every node has 0@lo; it cannot be added");
        }
        if (nid != null && nid.isLarge()) {
            checkLarge(nid);
        }
        List<NetworkDevice> devices = devices();
        if (nid != null && nid.isLarge() && devices.stream().noneMatch(NetworkDevice::hasIpv6)) {
            throw new LnetException(
                    Reason.NO_ADDRESS,
                    "cannot use " + nid + ": IPv6 is off on this host, or in this JVM (java.net.preferIPv4Stack)");
        }
        NetworkDevice device = name != null ? named(name, devices) : holding(requireNonNull(nid), devices);
        if (!device.running()) {
            String state = device.enabled()
                    ? " has no carrier; check its cable or its other end"
                    : " is down; bring it up with 'ip link set " + device.name().replaceFirst(":.*", "") + " up'";
            throw new LnetException(Reason.INTERFACE_DOWN, "interface " + device.name() + state);
        }
        if (nid == null) {
            nid = preferredNid(device, config.net());
        } else if (!device.has(nid.inetAddress())) {
            throw new LnetException(
                    Reason.NO_ADDRESS, "the address of " + nid + " is not on interface " + device.describe());
        }
        String obstacle = new Ipv6States(files).obstacle(nid.inetAddress());
        if (obstacle != null) {
            throw new LnetException(Reason.NO_ADDRESS, "on interface " + device.name() + ", " + obstacle);
        }
        return new HostInterface(nid, device.name(), device.speedMbit());
    }

    private static void checkLarge(Nid nid) throws LnetException {
        String flaw = null;
        if (!takesIpv6(nid.net())) {
            flaw = nid.net() + " takes IPv4 addresses only";
        } else if (nid.address().length != 16 || !(nid.inetAddress() instanceof Inet6Address)) {
            flaw = "its address is neither plain IPv4 nor IPv6";
        } else if (nid.inetAddress().isLinkLocalAddress()) {
            flaw = "its address is link-local, and a NID cannot say of which link; use a global or unique local one";
        }
        if (flaw != null) {
            throw new LnetException(Reason.BAD_ARGUMENT, "cannot use " + nid + ": " + flaw);
        }
    }

    private static boolean takesIpv6(Net net) {
        return net.type() == Net.TCP.type();
    }

    private Nid preferredNid(NetworkDevice device, Net net) throws LnetException {
        String lack = takesIpv6(net)
                ? "nor an IPv6 address that is not link-local"
                : "and " + net + " takes IPv4 addresses only";
        return nidsOn(List.of(device), net).stream()
                .map(HostInterface::nid)
                .findFirst()
                .orElseThrow(() -> new LnetException(
                        Reason.NO_ADDRESS, "interface " + device.name() + " has no IPv4 address, " + lack));
    }

    @Override
    public List<HostInterface> addresses(Net net) throws LnetException {
        return nidsOn(
                devices().stream()
                        .filter(device -> device.running() && !device.isLabel())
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
        try {
            return NetworkDevice.list(files);
        } catch (SocketException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot list the network interfaces: " + e.getMessage(), e);
        }
    }

    private static NetworkDevice named(String name, List<NetworkDevice> devices) throws LnetException {
        for (NetworkDevice device : devices) {
            if (device.name().equals(name)) {
                return device;
            }
        }
        throw new LnetException(
                Reason.NO_SUCH_INTERFACE, "there is no interface '" + name + "'; this host has " + candidates(devices));
    }

    private static NetworkDevice holding(Nid nid, List<NetworkDevice> devices) throws LnetException {
        return devices.stream()
                .filter(device -> device.has(nid.inetAddress()))
                .min(Comparator.comparing(device -> !device.running()))
                .orElseThrow(() -> new LnetException(
                        Reason.NO_ADDRESS,
                        "the address of " + nid + " is not on this host, which has " + candidates(devices)));
    }

    private static String candidates(List<NetworkDevice> devices) {
        String usableFirst = devices.stream()
                .sorted(Comparator.comparing((NetworkDevice device) ->
                                !device.running() || device.addresses().isEmpty())
                        .thenComparing(NetworkDevice::name))
                .limit(MOST_CANDIDATES)
                .map(NetworkDevice::describe)
                .collect(Collectors.joining(", "));
        int more = devices.size() - MOST_CANDIDATES;
        return more > 0 ? usableFirst + " and " + more + " more" : usableFirst;
    }

    @Override
    public void check(HostInterface chosen) throws LnetException {
        if (!NetworkDevice.surelyCarries(chosen.name(), chosen.nid().inetAddress())) {
            resolve(NetConfig.of(chosen.nid()).withInterface(chosen.name()));
        }
    }

    @Override
    public boolean hasOmniPath() {
        String[] devices = files.root().resolve("sys/class/infiniband").toFile().list();
        return devices != null
                && List.of(devices).stream().anyMatch(name -> name.startsWith("hfi") || name.startsWith("qib"));
    }

    @Override
    public Claim claim(HostInterface chosen) throws LnetException {
        Nid nid = chosen.nid();
        String holder = new KernelLnet(files).evidence(nid, isPrimary(nid.inetAddress()));
        if (holder == null) {
            try {
                Claim lock = NidLock.tryTake(nid);
                if (lock != null) {
                    return lock;
                }
            } catch (IOException e) {
                throw new LnetException(Reason.SYSTEM_ERROR, "cannot lock " + nid + ": " + e.getMessage(), e);
            }
            holder = "another node on this host holds " + nid + " (its lock is UDP port " + NidLock.port(nid.net())
                    + ")";
        }
        throw new LnetException(
                Reason.NID_IN_USE,
                holder + ". Sharing a NID would break its connections: give " + chosen.name()
                        + " a second address and use that as the NID");
    }

    private boolean isPrimary(InetAddress address) throws LnetException {
        return devices().stream()
                .anyMatch(device -> !device.isLabel() && device.addresses().indexOf(address) == 0);
    }

    @Override
    public long lockedMemoryLimit() {
        if (mayLockAnyAmount()) {
            return Long.MAX_VALUE;
        }
        for (List<String> row : files.rows("proc/self/limits")) {
            if (String.join(" ", row).matches("Max locked memory [0-9]{1,18} .*")) {
                return Long.parseLong(row.get(3));
            }
        }
        return Long.MAX_VALUE;
    }

    /** The capability counts only in the first user namespace, which is the one that maps every uid. */
    private boolean mayLockAnyAmount() {
        List<List<String>> uids = files.rows("proc/self/uid_map");
        return (uids.isEmpty() || uids.get(0).equals(List.of("0", "0", "4294967295")))
                && files.rows("proc/self/status").stream()
                        .anyMatch(row -> row.get(0).equals("CapEff:")
                                && (Long.parseUnsignedLong(row.get(1), 16) >> CAP_IPC_LOCK & 1) != 0);
    }
}
