package io.jlnet.cli.internal.demo;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.io.File;
import java.util.List;
import java.util.StringJoiner;

/** The demo's nodes, their transport, and why it was chosen. */
record DemoTransport(DemoNodes nodes, String transport, String reason) {

    /** Starts the nodes on the first interface where RDMA works, or else on TCP over loopback. */
    static DemoTransport open() throws LnetException {
        String[] devices = new File("/sys/class/infiniband").list();
        String whyNotRdma = "this host has no RDMA device";
        if (devices != null && devices.length > 0) {
            StringJoiner failures = new StringJoiner("; ", "RDMA did not start: ", "")
                    .setEmptyValue("no interface for the RDMA device is up with an IPv4 address");
            for (HostInterface address : rdmaAddresses()) {
                try {
                    return new DemoTransport(
                            DemoNodes.start(address.nid()), "RDMA", address.name() + " has an RDMA device");
                } catch (LnetException e) {
                    failures.add(e.getMessage());
                }
            }
            whyNotRdma = failures.toString();
        }
        return new DemoTransport(DemoNodes.start(Nid.parse("127.0.0.1@tcp")), "TCP on loopback", whyNotRdma);
    }

    private static List<HostInterface> rdmaAddresses() throws LnetException {
        LinuxHost host = new LinuxHost();
        return host.addresses(Net.O2IB).stream()
                .filter(host::isReady)
                .filter(address -> !address.nid().inetAddress().isLoopbackAddress())
                .toList();
    }
}
