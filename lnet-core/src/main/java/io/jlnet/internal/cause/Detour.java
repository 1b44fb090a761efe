package io.jlnet.internal.cause;

/**
 * An address whose packets leave by another interface on the same subnet.
 *
 * @param table a routing table to suggest
 */
public record Detour(String address, String link, String outgoingLink, String subnet, String table) {
    public Finding toFinding() {
        String ip = address.contains(":") ? "ip -6" : "ip";
        String from = Shell.quote(address);
        String inTable = " table " + Shell.quote(table);
        return HostCause.RAILS_SHARE_SUBNET
                .broken(
                        link + " and " + outgoingLink + " are one rail, since both send by " + outgoingLink,
                        "they share " + subnet + ", and no routing rule takes packets from " + address + " to " + link,
                        "run as root: " + ip + " route add " + Shell.quote(subnet) + " dev " + Shell.quote(link)
                                + inTable + " && " + ip + " rule add from " + from + inTable)
                .as(Finding.Severity.WARNING);
    }
}
