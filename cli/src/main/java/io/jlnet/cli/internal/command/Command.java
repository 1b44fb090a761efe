package io.jlnet.cli.internal.command;

import java.util.List;

/** Every command of jlnetctl, with its options and the headings of its error block. */
enum Command {
    LNET_CONFIGURE(
            "lnet configure",
            "configure",
            "lnet",
            "Start a node in the background, with no net unless --all or --config gives some.",
            FileOptions.ALL,
            FileOptions.CONFIG,
            FileOptions.WAIT,
            Option.PORT,
            Option.ACCEPT_PORT,
            Option.SERVICE_PORT,
            Option.ACCEPT,
            Option.ALLOW,
            Option.LARGE),
    LNET_UNCONFIGURE("lnet unconfigure", "unconfigure", "lnet", "End the node, and wait until it has gone."),
    SERVE(
            "serve",
            "configure",
            "lnet",
            "Run a node in the foreground, until SIGTERM or 'lnet unconfigure'.",
            FileOptions.ALL,
            FileOptions.CONFIG,
            FileOptions.WAIT,
            new Option("metrics", "ADDRESS", "Serve Prometheus metrics on IP:PORT, or on a PORT of 127.0.0.1."),
            Option.PORT,
            Option.ACCEPT_PORT,
            Option.SERVICE_PORT,
            Option.ACCEPT,
            Option.ALLOW,
            Option.LARGE),
    NODE_LIST("node list", "show", "node", "List this user's nodes on the host, embedded ones too."),
    NET_ADD(
            "net add",
            "add",
            "net",
            "Put interfaces on a net, all or none. Starts a node if none is running.",
            NetOptions.ADD),
    NET_DEL(
            "net del",
            "del",
            "net",
            "Remove a net, or some of its interfaces.",
            Option.NET,
            Option.INTERFACES,
            Option.NIDS),
    NET_SHOW("net show", "show", "net", "Show the nets and their interfaces.", Option.NET, Option.VERBOSE),
    NET_SET("net set", "set", "net", "Change a value of some interfaces.", NetOptions.SET),
    PING(
            "ping",
            "manage",
            "ping",
            "Ask peers for their NIDs. Works with no node running.",
            Option.TIMEOUT,
            new Option("source", "NID", "The local NID to send from.").or("-s"),
            new Option("count", "N", "Ping N times, 1 to 1000, and show the round-trip times and the losses."),
            Option.DIALLED_ACCEPT_PORT,
            Option.DIALLED_SERVICE_PORT),
    DISCOVER(
            "discover",
            "manage",
            "discover",
            "Learn peers' NIDs, and tell them this node's.",
            Option.TIMEOUT,
            new Option("force", "", "Ask again, as is always done.").or("-f")),
    PEER_SHOW("peer show", "show", "peer", "Show the peers that the node knows.", Option.NIDS.or("-n"), Option.VERBOSE),
    PEER_LIST_ALL("peer list", "show", "peer", "List the peers' primary NIDs."),
    PEER_ADD("peer add", "add", "peer_ni", "Make a peer, or give one more NIDs.", PeerOptions.ADD),
    PEER_DEL("peer del", "del", "peer_ni", "Forget a peer, or some of its NIDs.", PeerOptions.DEL),
    PEER_SET("peer set", "set", "peer", "Set the health of the paths to peers' NIDs.", PeerOptions.SET),
    ROUTE_ADD("route add", "add", "route", "Add routes to a net, all or none.", RouteOptions.ADD),
    ROUTE_DEL("route del", "del", "route", "Remove some or all of the routes to a net.", RouteOptions.DEL),
    ROUTE_SHOW("route show", "show", "route", "Show the routes that match the options.", RouteOptions.SHOW),
    ROUTING_SHOW(
            "routing show",
            "show",
            "routing",
            "Show whether the node routes, and its buffers for that.",
            Option.NO_MORE_VERBOSE),
    UDSP_ADD("udsp add", "add", "udsp", "Add a rule on which paths come first.", UdspOptions.ADD),
    UDSP_DEL("udsp del", "del", "udsp", "Remove a rule.", UdspOptions.INDEX, Option.ALL.or("-a")),
    UDSP_SHOW("udsp show", "show", "udsp", "Show the rules.", UdspOptions.INDEX),
    SET("set", "add", "set", "Change a setting of the node."),
    GLOBAL_SHOW("global show", "show", "global", "Show the node's settings.", Option.NO_MORE_VERBOSE),
    STATS_SHOW("stats show", "show", "statistics", "Show what the node has counted.", Option.NO_MORE_VERBOSE),
    STATS_RESET("stats reset", "set", "statistics", "Reset the counters of 'stats show'."),
    TOP(
            "top",
            "show",
            "top",
            "Show rates, credits and health by interface and peer, until Ctrl-C.",
            new Option("interval", "SECONDS", "The time between frames, 0.1 to 3600 (1)."),
            new Option("count", "N", "End after N frames.")),
    DROP_ADD("fault drop add", "add", "fault", "Add a rule that drops incoming messages.", FaultOptions.DROP),
    DROP_DEL("fault drop del", "del", "fault", "Remove such rules.", FaultOptions.DEL),
    DROP_RESET("fault drop reset", "set", "fault", "Set their counts to 0."),
    DROP_SHOW("fault drop show", "show", "fault", "Show them, with their counts."),
    DELAY_ADD("fault delay add", "add", "fault", "Add a rule that delays incoming messages.", FaultOptions.DELAY),
    DELAY_DEL("fault delay del", "del", "fault", "Remove such rules.", FaultOptions.DEL),
    DELAY_RESET("fault delay reset", "set", "fault", "Set their counts to 0."),
    DELAY_SHOW("fault delay show", "show", "fault", "Show them, with their counts."),
    DEBUG_RECOVERY(
            "debug recovery", "show", "debug", "List the NIDs that are not in full health.", PeerOptions.RECOVERY),
    DEBUG_PEER("debug peer", "show", "debug", "Show all that is known of a peer.", Option.NIDS),
    WHICH_NID("which_nid", "show", "which_nid", "Print the one of some NIDs that the node reaches best."),
    ROUTE_LIST("route_list", "show", "route_list", "List the routes."),
    IMPORT(
            "import",
            "add",
            "import",
            "Add what a file says, all or nothing. Starts a node if none is running.",
            FileOptions.IMPORT),
    EXPORT("export", "show", "export", "Print the node's configuration, or write it to a file.", FileOptions.BACKUP),
    APPLY(
            "apply",
            "manage",
            "apply",
            "Make the node match a file, and show the difference.",
            FileOptions.DRY_RUN,
            FileOptions.WAIT),
    CONVERT("convert", "manage", "convert", "Print a file of any kind as canonical YAML. Needs no node."),
    LIST_NIDS("list_nids", "show", "list_nids", "List the node's NIDs."),
    NETWORK_UP(
            "network up",
            "configure",
            "lnet",
            "Start a node from /etc/modprobe.d, unless one is running.",
            new Option("override", "", "Has no effect, as in Lustre 2.17.").or("-l")),
    NETWORK_DOWN("network down", "unconfigure", "lnet", "End the node, and wait until it has gone."),
    DISCONNECT("disconnect", "manage", "disconnect", "End the connections to some NIDs, or on a net.", Option.NET),
    ADD_ROUTE("add_route", "add", "route", "Add a route to the net that --net names.", Option.NET),
    DEL_ROUTE("del_route", "del", "route", "Remove the routes through a gateway, to one net or all.", Option.NET),
    DROP_LIST("net_drop_list", "show", "fault", "List the rules that drop messages, one a line."),
    DELAY_LIST("net_delay_list", "show", "fault", "List the rules that delay messages, one a line."),
    PEER_LIST("peer_list", "show", "peer_list", "List the peers of the drivers.", Option.NET, Option.VERBOSE),
    CONN_LIST("conn_list", "show", "conn_list", "List the queue pairs and sockets.", Option.NET, Option.VERBOSE),
    SELFTEST(
            "selftest",
            "manage",
            "selftest",
            "Measure throughput and latency against jlnet or kernel test nodes. Works with no node running.",
            new Option("to", "NIDS", "The servers, with commas between them."),
            new Option("test", "KIND", "ping, read or write (read)."),
            new Option("size", "SIZE", "Bytes in each read or write, such as 4k: a multiple of 8, up to 1M (1M)."),
            new Option("concurrency", "N", "Operations in flight to each server, 1 to 1024 (8)."),
            new Option("seconds", "SECONDS", "How long to measure (10; 2 for each size of a sweep)."),
            new Option("warm-up", "SECONDS", "How long to run before measuring (1)."),
            new Option("check", "HOW", "How much of the data to verify: none, simple or full (none)."),
            new Option("sweep", "", "Tabulate the sizes 64, 256, 1k and so on, up to --size."),
            new Option("timeout", "SECONDS", "How long to wait for any one answer (30)."),
            Option.DIALLED_ACCEPT_PORT,
            Option.DIALLED_SERVICE_PORT),
    SELFTEST_SERVE(
            "selftest serve",
            "manage",
            "selftest",
            "Make the running node a test node, for 'jlnetctl selftest' and for lst.",
            new Option("stop", "", "End that, and any session.")),
    DOCTOR(
            "doctor",
            "manage",
            "doctor",
            "Examine this host, and name what would keep a net of jlnet or of the kernel from working. Needs no node.",
            new Option("if", "NAMES", "The interfaces that must work, with commas between them."),
            new Option("net", "NET", "The net to check for (o2ib; tcp on a host without RDMA, unless --if is given)."),
            new Option("for-node", "", "Check for a jlnet node, on a host that would be checked for kernel LNet."),
            new Option("save", "FILE", "Also write what was read, for a bug report."),
            new Option("from", "FILE", "Examine such a file instead of this host."),
            new Option("peer", "NID", "Instead, check each layer to a peer and show which one fails."),
            new Option("source", "NID", "With --peer: the local NID or address to check from."),
            new Option("timeout", "SECONDS", "With --peer: how long to wait for each answer (10)."),
            new Option("accept-port", "PORT", "With no node running: the port of tcp (988)."),
            new Option("service-port", "PORT", "With no node running: the port of o2ib (987).")),
    DEMO(
            "demo",
            "manage",
            "demo",
            "Ping and move checked data on this host, over RDMA if it has a device.",
            new Option("soft-roce", "", "Do so over RDMA in a Soft-RoCE guest (./jlnetctl of a source tree only)."));

    final String words;
    final String action;
    final String subject;
    final String help;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of, from records of strings.
    final List<Option> options;

    Command(String words, String action, String subject, String help, Option... options) {
        this.words = words;
        this.action = action;
        this.subject = subject;
        this.help = help;
        this.options = List.of(options);
    }

    boolean takesNids() {
        return this == PING || this == DISCOVER || this == WHICH_NID;
    }

    /** Returns the operands of a command that comes from lctl. */
    List<Operand> operands() {
        return switch (this) {
            case LIST_NIDS -> List.of(new Operand("all", false, "List 0@lo too."));
            case DISCONNECT ->
                List.of(
                        new Operand("NID", false, "A NID, or a list or range of them."),
                        new Operand("ADDRESS", false, "Only the NID with this address."));
            case ADD_ROUTE ->
                List.of(
                        new Operand("GATEWAY", true, "The gateway's NID."),
                        new Operand("HOP", false, "The routers on the way, 1 to 255."),
                        new Operand("PRIORITY", false, "0 comes first."));
            case DEL_ROUTE -> List.of(new Operand("GATEWAY", true, "A NID, or a list or range of them."));
            default -> List.of();
        };
    }

    boolean takesFile() {
        return this == IMPORT || this == EXPORT || this == APPLY || this == CONVERT;
    }

    boolean printsLines() {
        return this == LIST_NIDS
                || this == WHICH_NID
                || this == ROUTE_LIST
                || this == PEER_LIST
                || this == CONN_LIST
                || this == NETWORK_UP
                || this == NETWORK_DOWN
                || this == DROP_LIST
                || this == DELAY_LIST
                || this == DEMO;
    }

    static String helpOfGroup(String group) {
        return switch (group) {
            case "lnet" -> "Start or end the node.";
            case "network" -> "Start or end the node, as lctl does.";
            case "node" -> "List the nodes on this host.";
            case "net" -> "Add, remove or show nets.";
            case "peer" -> "Add, remove or show peers.";
            case "route" -> "Add, remove or show routes.";
            case "udsp" -> "Add, remove or show the rules on which paths come first.";
            case "stats" -> "Show or reset the node's counts.";
            case "fault" -> "Drop or delay incoming messages, for a test.";
            case "drop", "delay" -> "Add, remove or show the rules that " + group + " messages.";
            case "debug" -> "Show what is recovering, or one peer.";
            case "routing" -> "Show the node as a router.";
            default -> "Show the node's settings.";
        };
    }
}
