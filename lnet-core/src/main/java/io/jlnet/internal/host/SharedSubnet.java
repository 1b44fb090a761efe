package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An address whose subnet is also on another interface. Linux chooses between them by the destination alone, unless a
 * rule looks at the source.
 *
 * @param link its interface, without an alias label
 * @param linkSubnets all subnets of that interface in the address's family
 * @param others the other interfaces that are set up and have this subnet, or one that includes it
 * @param neighbour an address in the subnet that this host does not have
 */
public record SharedSubnet(
        InetAddress address,
        Prefix subnet,
        String link,
        int linkIndex,
        List<Prefix> linkSubnets,
        List<String> others,
        InetAddress neighbour) {
    /** Returns null if the subnet is the interface's alone, or if the interface is set down or lacks the address. */
    static @Nullable SharedSubnet find(HostInterface chosen, List<NetworkDevice> devices) throws SocketException {
        InetAddress address = chosen.nid().inetAddress();
        String link = chosen.link();
        NetworkInterface own = NetworkInterface.getByName(link);
        if (own == null || devices.stream().noneMatch(each -> each.name().equals(link) && each.enabled())) {
            return null;
        }
        Prefix subnet = own.getInterfaceAddresses().stream()
                .filter(each -> each.getAddress().equals(address))
                .map(SharedSubnet::subnetOf)
                .findFirst()
                .orElse(Prefix.of(address));
        List<String> others = new ArrayList<>();
        for (NetworkDevice device : devices) {
            if (device.enabled()
                    && !device.isLabel()
                    && !device.name().equals(link)
                    && subnetsOf(NetworkInterface.getByName(device.name()), address).stream()
                            .anyMatch(each -> each.contains(subnet))) {
                others.add(device.name());
            }
        }
        if (others.isEmpty()) {
            return null;
        }
        InetAddress neighbour = IntStream.range(1, 255)
                .mapToObj(subnet::host)
                .filter(each -> subnet.contains(Prefix.of(each)))
                .filter(each -> devices.stream().noneMatch(device -> device.has(each)))
                .findFirst()
                .orElse(null);
        return neighbour == null
                ? null
                : new SharedSubnet(address, subnet, link, own.getIndex(), subnetsOf(own, address), others, neighbour);
    }

    private static List<Prefix> subnetsOf(@Nullable NetworkInterface device, InetAddress family) {
        return device == null
                ? List.of()
                : device.getInterfaceAddresses().stream()
                        .filter(each -> each.getAddress().getClass() == family.getClass())
                        .map(SharedSubnet::subnetOf)
                        .filter(subnet -> !subnet.isLoneAddress())
                        .distinct()
                        .toList();
    }

    private static Prefix subnetOf(InterfaceAddress address) {
        return new Prefix(address.getAddress(), address.getNetworkPrefixLength());
    }

    public boolean isIpv6() {
        return address instanceof Inet6Address;
    }

    /** Asks the kernel by which interface a packet from the address leaves for its subnet. Nothing is sent. */
    public String outgoingLink() throws IOException {
        List<String> arguments = List.of("route", "get", AddressText.of(neighbour), "from", AddressText.of(address));
        return IpCommand.run(isIpv6(), arguments).stream()
                .map(line -> IpCommand.valueOf("dev", line))
                .findFirst()
                .orElse("");
    }
}
