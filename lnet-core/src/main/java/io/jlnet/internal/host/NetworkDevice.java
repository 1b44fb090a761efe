package io.jlnet.internal.host;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A network interface of this network namespace, or an alias label of one.
 *
 * @param addresses those that can be in a NID: IPv4 and then IPv6, each with the primary one first
 * @param enabled whether it is set up, carrier or not
 * @param running whether it can carry packets
 */
record NetworkDevice(String name, List<InetAddress> addresses, boolean enabled, boolean running, long speedMbit) {

    /** Lists each alias label ahead of its interface, which has the label's addresses too. */
    static List<NetworkDevice> list(HostFiles files) throws SocketException {
        // Only /proc/net follows the namespace: /sys shows that of whoever mounted it.
        Set<String> names = new LinkedHashSet<>();
        for (List<String> row : files.rows("proc/net/dev")) {
            int colon = row.get(0).indexOf(':');
            if (colon > 0) {
                names.add(row.get(0).substring(0, colon));
            }
        }
        // Java lists only the interfaces that have an address, and throws if there are none.
        List<NetworkInterface> addressed;
        try {
            // Sorted by ifindex, which defines LNet's "first interface".
            addressed = NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList();
        } catch (SocketException e) {
            if (names.isEmpty()) {
                throw e;
            }
            addressed = List.of();
        }
        Set<String> enabled = enabledNames(files);
        Ipv6States states = new Ipv6States(files);
        List<NetworkDevice> devices = new ArrayList<>();
        for (NetworkInterface device : addressed) {
            names.remove(device.getName());
            boolean running = device.isUp();
            boolean up = running || enabled.contains(device.getName());
            long speed = speedMbit(device, files);
            List<InetAddress> labelled = new ArrayList<>();
            for (NetworkInterface label : device.subInterfaces().toList()) {
                devices.add(new NetworkDevice(label.getName(), ipv4(label), up, running, speed));
                labelled.addAll(ipv4(label));
            }
            List<InetAddress> addresses = ipv4(device);
            addresses.sort(Comparator.comparing(labelled::contains));
            addresses.addAll(ipv6(device, states));
            devices.add(new NetworkDevice(device.getName(), addresses, up, running, speed));
        }
        for (String name : names) {
            boolean up = enabled.contains(name);
            devices.add(new NetworkDevice(name, List.of(), up, up, 0));
        }
        return devices;
    }

    static List<NetworkDevice> listOrFail(HostFiles files) throws LnetException {
        try {
            return list(files);
        } catch (SocketException e) {
            throw cannotList(e);
        }
    }

    static LnetException cannotList(SocketException e) {
        return new LnetException(Reason.SYSTEM_ERROR, "cannot list the network interfaces: " + e.getMessage(), e);
    }

    /** A check that is much cheaper than {@link #list}. Also returns false if it cannot tell. */
    static boolean isUpWithAddress(String name, InetAddress address) {
        try {
            NetworkInterface device = NetworkInterface.getByName(name);
            return device != null
                    && device.isUp()
                    && (isOnLoopback(name, address) || device.inetAddresses().anyMatch(address::equals));
        } catch (SocketException e) {
            return false;
        }
    }

    private static boolean isOnLoopback(String name, InetAddress address) {
        return name.equals("lo") && address.isLoopbackAddress();
    }

    /** An interface is in the all-hosts multicast group exactly while it is set up. */
    private static Set<String> enabledNames(HostFiles files) {
        Set<String> names = new HashSet<>();
        for (List<String> row : files.rows("proc/net/igmp")) {
            if (row.size() > 1 && row.get(0).matches("[0-9]+")) {
                names.add(row.get(1).replace(":", ""));
            }
        }
        return names;
    }

    private static List<InetAddress> ipv4(NetworkInterface device) {
        List<InetAddress> addresses = new ArrayList<>(
                device.inetAddresses().filter(Inet4Address.class::isInstance).toList());
        Collections.reverse(addresses); // Java lists them last first.
        return addresses;
    }

    private static List<InetAddress> ipv6(NetworkInterface device, Ipv6States states) {
        List<InetAddress> addresses = new ArrayList<>(device.inetAddresses()
                .filter(address -> address instanceof Inet6Address && !address.isLinkLocalAddress())
                .toList());
        Collections.reverse(addresses);
        addresses.sort(Comparator.comparing(states::isUnstable));
        return addresses;
    }

    private static long speedMbit(NetworkInterface device, HostFiles files) throws SocketException {
        return isInSys(device, files) ? files.number("sys/class/net/" + device.getName() + "/speed", 0) : 0;
    }

    /** Returns whether /sys shows this device under its name, and not one of another namespace. */
    static boolean isInSys(NetworkInterface device, HostFiles files) throws SocketException {
        String folder = "sys/class/net/" + device.getName() + "/";
        byte[] hardware = device.getHardwareAddress();
        // Java gives only the first six bytes of an InfiniBand address.
        return hardware != null
                && files.word(folder + "address")
                        .startsWith(HexFormat.ofDelimiter(":").formatHex(hardware))
                && files.number(folder + "ifindex", -1) == device.getIndex();
    }

    /** Returns the interface's own name, without an alias label. */
    String link() {
        return name.split(":", 2)[0];
    }

    boolean hasIpv6() {
        return addresses.stream().anyMatch(Inet6Address.class::isInstance);
    }

    boolean isLabel() {
        return name.indexOf(':') >= 0;
    }

    boolean has(InetAddress address) {
        return addresses.contains(address) || isOnLoopback(name, address);
    }
}
