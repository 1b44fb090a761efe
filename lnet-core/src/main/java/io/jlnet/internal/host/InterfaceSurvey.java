package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Reads the network interfaces into a snapshot, each with the RDMA port behind it. */
final class InterfaceSurvey {
    private static final String CLASS = "sys/class/net";
    private static final List<String> SYSCTLS = List.of("arp_ignore", "arp_announce", "arp_filter", "rp_filter");
    /** Deep enough for a VLAN on a bond of cards. */
    private static final int MAX_DEPTH = 3;

    private final HostFiles files;
    private final Facts facts;
    private final RdmaSurvey rdma;

    InterfaceSurvey(HostFiles files, Facts facts, RdmaSurvey rdma) {
        this.files = files;
        this.facts = facts;
        this.rdma = rdma;
    }

    void read() throws SocketException {
        List<NetworkDevice> devices = NetworkDevice.list(files);
        // /sys shows the namespace of whoever mounted it.
        boolean sameNames = devices.stream()
                .map(NetworkDevice::link)
                .collect(Collectors.toSet())
                .equals(files.names(CLASS).stream()
                        .filter(name -> files.exists(CLASS + "/" + name + "/ifindex"))
                        .collect(Collectors.toSet()));
        SYSCTLS.forEach(name -> facts.put("sysctl/" + name, files.word("proc/sys/net/ipv4/conf/all/" + name)));
        for (NetworkDevice device : devices) {
            String key = "net/" + device.name() + "/";
            facts.put(key + "state", device.running() ? "up" : device.enabled() ? "no-carrier" : "down");
            NetworkInterface known = device.addresses().isEmpty() ? null : NetworkInterface.getByName(device.link());
            if (known != null) {
                facts.put(key + "mtu", known.getMTU());
                facts.put(
                        key + "addresses",
                        device.addresses().stream()
                                .map(address -> AddressText.of(address) + "/" + prefixOf(address, known))
                                .collect(Collectors.joining(" ")));
            }
            SYSCTLS.forEach(
                    name -> facts.put(key + name, files.word("proc/sys/net/ipv4/conf/" + device.link() + "/" + name)));
            boolean inSys = (known != null && known.getHardwareAddress() != null)
                    ? NetworkDevice.isInSys(known, files)
                    : sameNames;
            if (inSys) {
                readSys(key, device.link());
            } else {
                facts.put(key + "sysfs", "hidden");
            }
        }
        readGateways();
    }

    private static int prefixOf(InetAddress address, NetworkInterface device) {
        return device.getInterfaceAddresses().stream()
                .filter(each -> each.getAddress().equals(address))
                .mapToInt(InterfaceAddress::getNetworkPrefixLength)
                .findFirst()
                .orElse(Byte.SIZE * address.getAddress().length);
    }

    private void readSys(String key, String link) {
        List<String> stack = new ArrayList<>();
        addWithLowerDevices(link, MAX_DEPTH, stack);
        String card = stack.stream()
                .map(name -> CLASS + "/" + name + "/device")
                .filter(files::exists)
                .findFirst()
                .orElse(CLASS + "/" + link + "/device");
        // Java does not see an interface without an address, so only sysfs tells of its carrier.
        if (files.word(CLASS + "/" + link + "/carrier").equals("0")) {
            facts.put(key + "state", "no-carrier");
        }
        facts.put(key + "mtu", files.word(CLASS + "/" + link + "/mtu"));
        files.names(CLASS + "/" + link).stream()
                .filter(entry -> entry.startsWith("upper_"))
                .findFirst()
                .ifPresent(entry -> facts.put(key + "upper", entry.substring("upper_".length())));
        facts.put(key + "driver", files.linkName(card + "/driver"));
        facts.put(key + "bus", files.linkName(card));
        facts.put(key + "physical_function", files.linkName(card + "/physfn"));
        facts.put(key + "numa_node", files.word(card + "/numa_node"));
        facts.put(key + "roce_enable", files.word(card + "/roce_enable"));
        stack.stream()
                .map(rdma::portOf)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(port -> facts.put(key + "rdma", port));
    }

    /** Lists an interface, and then its lower devices. */
    private void addWithLowerDevices(String link, int depth, List<String> stack) {
        stack.add(link);
        for (String entry : depth == 0 ? List.<String>of() : files.names(CLASS + "/" + link)) {
            if (entry.startsWith("lower_")) {
                addWithLowerDevices(entry.substring("lower_".length()), depth - 1, stack);
            }
        }
    }

    private void readGateways() {
        for (List<String> row : files.rows("proc/net/route")) {
            if (row.size() > 2
                    && row.get(2).matches("(?!0{8})[0-9A-F]{8}")
                    && facts.all.containsKey("net/" + row.get(0) + "/state")) {
                facts.put("net/" + row.get(0) + "/gateway", ProcAddress.text(row.get(2)));
            }
        }
    }
}
