package io.jlnet.cli.internal.command;

import java.util.List;

/**
 * An option of a command. Its value reaches the node as text, under its name.
 *
 * @param label what the help calls its value; empty for a switch
 * @param aliases its other spellings, with their dashes
 * @param repeats whether it may be given several times, which is as once with commas between the values
 */
record Option(String name, String label, String help, List<String> aliases, boolean repeats) {
    static final Option JSON = new Option("json", "", "Print JSON instead of YAML or lines.");
    static final Option SOCKET = new Option("socket", "PATH", "The node's control socket; also set by JLNET_SOCKET.");

    static final Option NODE = new Option("node", "WHICH", "The pid, port or NID of a node in 'node list'.");
    static final Option PORT =
            new Option("port", "PORT", "A port of the node's own, which its NIDs then have; 0 picks one.");
    static final Option NET = new Option("net", "NET", "The net, such as o2ib or tcp1.").or("-n");
    static final Option INTERFACES = new Option("if", "NAMES", "Interfaces, with commas between them.").or("-i");
    static final Option NIDS = new Option("nid", "NIDS", "NIDs, with commas between them.");
    static final Option ALL = new Option("all", "", "All of them.");
    static final Option VERBOSE = new Option("verbose", "LEVEL", "Show more; level 4 shows all.").or("-v");
    static final Option NO_MORE_VERBOSE = new Option("verbose", "LEVEL", "Shows nothing more, as in lnetctl.").or("-v");
    static final Option TIMEOUT = new Option("timeout", "SECONDS", "How long to wait for the peers (10).").or("-t");

    static final Option ACCEPT_PORT =
            new Option("accept-port", "PORT", "The port that tcp listens on and dials (988).");
    static final Option SERVICE_PORT =
            new Option("service-port", "PORT", "The port that o2ib listens on and dials (987).");
    static final Option DIALLED_ACCEPT_PORT =
            new Option("accept-port", "PORT", "With no node running: the port that tcp dials (988).");
    static final Option DIALLED_SERVICE_PORT =
            new Option("service-port", "PORT", "With no node running: the port that o2ib dials (987).");
    static final Option ACCEPT = new Option(
            "accept",
            "WHOM",
            "secure: tcp takes only source ports below 1024 (the default, but not with a higher --accept-port); all: any"
                    + " source port; none: do not listen.");
    static final Option LARGE =
            new Option("large", "", "On tcp, take an interface's IPv6 address before its IPv4 one.").or("-l");
    static final Option ALLOW = new Option("allow", "NIDLIST", "Talk only to these NIDs, such as '10.0.0.[1-9]@tcp'.");

    Option(String name, String label, String help) {
        this(name, label, help, List.of(), false);
    }

    /** Its level may be left out. */
    boolean isVerbose() {
        return name.equals(VERBOSE.name);
    }

    Option or(String... otherSpellings) {
        return new Option(name, label, help, List.of(otherSpellings), repeats);
    }
}
