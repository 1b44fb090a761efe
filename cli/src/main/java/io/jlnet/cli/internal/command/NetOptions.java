package io.jlnet.cli.internal.command;

/** The options of {@code net}. */
final class NetOptions {
    static final Option[] ADD = {
        Option.NET,
        Option.INTERFACES,
        Option.NIDS,
        new Option(
                        "ip2net",
                        "RULES",
                        "Choose nets by this host's addresses, as in 'tcp(eth0) 10.0.*.*; o2ib 10.1.*.*'.")
                .or("-p"),
        new Option("fallback", "tcp", "o2ib: add a tcp NID beside it, and go on with that if RDMA cannot start."),
        new Option("wait", "SECONDS", "How long to wait for interfaces that are not up yet, as at boot (0)."),
        new Option("conns-per-peer", "N", "Queue pairs, or pairs of bulk sockets, to each peer.").or("-m"),
        new Option("peer-credits", "N", "Messages under way to one peer; o2ib's queue depth (8).").or("-c"),
        new Option("peer-buffer-credits", "N", "On a router: one peer's messages held at once (--peer-credits).")
                .or("-b"),
        new Option("credits", "N", "Messages under way through one interface (256).").or("-r"),
        new Option("peer-timeout", "SECONDS", "How long a silent peer counts as up; 0 is for ever (180).").or("-t"),
        new Option("tos", "N", "The IP type of service, 0 to 255."),
        new Option(
                "sink-protection", "MODE", "o2ib: what a peer may write: auto, window, registration or none (auto)."),
        new Option(
                "ack-timeout",
                "N",
                "o2ib: wait 4.096 us * 2^N for a packet's acknowledgement; -1 is the fabric's (-1)."),
        new Option("retry-count", "N", "o2ib: resends of an unacknowledged packet, 0 to 7 (7)."),
        new Option("io-threads", "N", "tcp: threads that move large payloads; -1 suits the link and the CPUs (-1)."),
        new Option("relaxed-ordering", "0|1", "o2ib: let the card reorder its accesses to payload memory (1)."),
        new Option("huge-pages", "0|1", "o2ib: grow a busy buffer pool by large slabs of huge pages (1)."),
        new Option("windows-on-demand", "0|1", "o2ib: make memory windows only as transfers need them (1)."),
        new Option("numa-local", "0|1", "o2ib: prefer memory and interrupts on the card's NUMA node (1)."),
        new Option("whole-writes", "0|1", "o2ib: do not split writes on a fast multi-rail path (1)."),
        new Option("cpt", "LIST", "Has no effect: a node has no CPU partitions.").or("-s"),
        new Option("skip-mr-route-setup", "", "tcp: add no routing rules for interfaces that share a subnet.").or("-k")
    };
    static final Option[] SET = {
        Option.NIDS.or("-n"),
        new Option("net", "NET", "Or all of this net's."),
        Option.ALL.or("-a"),
        new Option("health", "N", "Of every path from those interfaces: 0 to 1000.").or("-t"),
        new Option("conns-per-peer", "N", "For the connections that they make from now on: 1 to 127.").or("-m"),
        new Option(
                "lnd-timeout", "SECONDS", "How long the driver's connections may make no progress; 0 is the default.")
    };

    private NetOptions() {}
}
