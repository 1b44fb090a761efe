package io.jlnet.cli.internal.demo;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.File;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The demo's nodes, their transport, and why it was chosen. */
record DemoTransport(DemoNodes nodes, String transport, String reason) {

    /** Starts the nodes on the first interface where RDMA works, or else on TCP over loopback. */
    static DemoTransport open() throws LnetException {
        String[] devices = new File("/sys/class/infiniband").list();
        String whyNotRdma = "this host has no RDMA device";
        if (devices != null && devices.length > 0) {
            StringJoiner failures = new StringJoiner("; ", "RDMA did not start: ", "")
                    .setEmptyValue("no interface for the RDMA device is up with an IPv4 address");
            for (List<HostInterface> addresses : addressesByInterface()) {
                try {
                    return overRdma(addresses);
                } catch (LnetException e) {
                    failures.add(e.getMessage());
                }
            }
            whyNotRdma = failures.toString();
        }
        return new DemoTransport(
                DemoNodes.start(Nid.parse("127.0.0.1@tcp"), Nid.parse("127.0.0.2@tcp")), "TCP on loopback", whyNotRdma);
    }

    /** Those with a second address come first, as they can hold two nodes. */
    private static List<List<HostInterface>> addressesByInterface() throws LnetException {
        LinuxHost host = new LinuxHost();
        return host.addresses(Net.O2IB).stream()
                .filter(host::isReady)
                .filter(address -> !address.nid().inetAddress().isLoopbackAddress())
                .collect(Collectors.groupingBy(HostInterface::name, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparing(addresses -> addresses.size() < 2))
                .toList();
    }

    private static DemoTransport overRdma(List<HostInterface> addresses) throws LnetException {
        HostInterface first = addresses.get(0);
        HostInterface second = addresses.get(Math.min(1, addresses.size() - 1));
        return new DemoTransport(
                DemoNodes.start(first.nid(), second.nid()), "RDMA", first.name() + " has an RDMA device");
    }
}
