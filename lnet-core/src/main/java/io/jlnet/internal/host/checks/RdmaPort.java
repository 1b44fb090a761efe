package io.jlnet.internal.host.checks;

import java.util.List;

/** A port of an RDMA device in a snapshot. */
public record RdmaPort(Snapshot host, String device, String number) {
    static List<RdmaPort> allOf(Snapshot host, String device) {
        return host.names("rdma/" + device + "/ports").stream()
                .map(number -> new RdmaPort(host, device, number))
                .toList();
    }

    public String key(String fact) {
        return "rdma/" + device + "/ports/" + number + "/" + fact;
    }

    public String text(String fact) {
        return host.text(key(fact));
    }

    public String ofDevice(String fact) {
        return host.text("rdma/" + device + "/" + fact);
    }

    public boolean isRoce() {
        return text("link_layer").equals("Ethernet") && !ofDevice("node_type").equals("RNIC");
    }

    /** Returns the types of the GIDs that it has for an interface's primary IPv4 address. */
    public List<String> gidTypes(Nic nic) {
        Subnet subnet = nic.subnet();
        return host.names(key("gids")).stream()
                .map(index -> text("gids/" + index).split(" ", 2))
                .filter(gid -> subnet != null && gid.length == 2 && gid[0].equals(subnet.gid()))
                .map(gid -> gid[1])
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return "port " + number + " of " + device;
    }
}
