package io.jlnet.internal.host.checks;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A network interface, or an alias label of one, in a snapshot. */
public record Nic(Snapshot host, String name) {
    public static List<Nic> all(Snapshot host) {
        return host.names("net").stream().map(name -> new Nic(host, name)).toList();
    }

    public String text(String fact) {
        return host.text("net/" + name + "/" + fact);
    }

    public long number(String fact, long otherwise) {
        return host.number("net/" + name + "/" + fact, otherwise);
    }

    public boolean exists() {
        return !text("state").isEmpty();
    }

    public boolean isUp() {
        return text("state").equals("up");
    }

    /** Returns whether it has no address and is a lower device of a bond, a bridge or a VLAN. */
    public boolean isLowerDevice() {
        return addresses().isEmpty() && !text("upper").isEmpty();
    }

    public boolean isLabel() {
        return name.indexOf(':') >= 0;
    }

    /** Returns the name that {@code ip link} knows. */
    public String link() {
        return name.split(":", 2)[0];
    }

    /** Returns each address with its prefix length: IPv4 and then IPv6, each with the primary one first. */
    public List<String> addresses() {
        return host.words("net/" + name + "/addresses");
    }

    /** Returns the address that a net would take, or an empty text. */
    String addressOn(Net net) {
        return addressesOn(net).stream().findFirst().orElse("");
    }

    List<String> addressesOn(Net net) {
        return addresses().stream()
                .filter(address -> net.type() == Net.TCP.type() || address.indexOf(':') < 0)
                .map(Nic::withoutPrefix)
                .toList();
    }

    /** Returns the subnet of the primary IPv4 address, or null. */
    public @Nullable Subnet subnet() {
        return addresses().isEmpty() ? null : Subnet.parse(addresses().get(0));
    }

    /** Returns the RDMA port behind it, or null. */
    public @Nullable RdmaPort port() {
        String[] parts = text("rdma").split("/", -1);
        return parts.length == 2 ? new RdmaPort(host, parts[0], parts[1]) : null;
    }

    /** Returns whether the running node has a NID of this net's type on the interface. */
    public boolean isUsedByNode(Net net) {
        return host.names("node/nids").stream()
                .anyMatch(nid -> host.text("node/nids/" + nid).equals(name)
                        && Nid.parse(nid).net().type() == net.type());
    }

    String describe() {
        String held = addresses().stream().map(Nic::withoutPrefix).collect(Collectors.joining(" "));
        return name + " (" + (held.isEmpty() ? "no address" : held) + (isUp() ? "" : ", down") + ")";
    }

    private static String withoutPrefix(String address) {
        return address.split("/", 2)[0];
    }
}
