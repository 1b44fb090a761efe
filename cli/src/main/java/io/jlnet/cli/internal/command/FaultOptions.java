package io.jlnet.cli.internal.command;

import java.util.List;

/** The options of {@code fault}. */
final class FaultOptions {
    private static final Option SOURCE =
            new Option("source", "NIDS", "Whom the messages are from, such as '*@tcp'.").or("-s");
    private static final Option DEST = new Option("dest", "NIDS", "Whom they are for.").or("-d");
    private static final Option RATE = new Option("rate", "N", "Hit one message in N.").or("-r");
    private static final Option INTERVAL = new Option("interval", "SECONDS", "Or one in this time.").or("-i");
    private static final Option PORTAL =
            new Option("portal", "N", "Only PUTs and GETs to these portals.", List.of("-p"), true);
    private static final Option MESSAGE =
            new Option("message", "TYPE", "Only these of PUT, ACK, GET and REPLY.", List.of("-m"), true);
    private static final Option LATENCY = new Option("latency", "SECONDS", "How long to hold each.").or("-l");

    private static final Option LOCAL =
            new Option("local_nid", "NIDS", "Only on these interfaces of this node.").or("-o");
    private static final Option ERROR = new Option(
            "health_error",
            "ERROR",
            "Fail outgoing messages instead, as with local_timeout, or random.",
            List.of("-e"),
            true);
    private static final Option RANDOM =
            new Option("random", "", "With --interval: hit about half of the messages, by chance.").or("-n");
    private static final Option EVERY =
            new Option("drop_all", "", "Hit every message, incoming and outgoing.").or("-x");

    static final Option[] DROP = {SOURCE, DEST, RATE, INTERVAL, PORTAL, MESSAGE, LOCAL, ERROR, RANDOM, EVERY};
    static final Option[] DELAY = {SOURCE, DEST, RATE, INTERVAL, LATENCY, PORTAL, MESSAGE, LOCAL};
    static final Option[] DEL = {SOURCE, DEST, Option.ALL.or("-a")};

    private FaultOptions() {}
}
