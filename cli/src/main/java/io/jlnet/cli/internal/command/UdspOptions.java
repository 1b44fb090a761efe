package io.jlnet.cli.internal.command;

/** The options of {@code udsp}. */
final class UdspOptions {
    static final Option INDEX = new Option("idx", "N", "The rule's place in the list, from 0.").or("-i");
    static final Option[] ADD = {
        new Option("src", "NIDS", "Nets of this node, such as tcp or 'tcp[1-3]', or NIDs of it.").or("-s"),
        new Option("dst", "NIDS", "Nets of peers, or NIDs of them.").or("-d"),
        new Option("rte", "NIDS", "With --dst: the gateways to prefer.").or("-r"),
        new Option("priority", "N", "With --src or --dst alone: 0 comes first.").or("-p"),
        INDEX
    };

    private UdspOptions() {}
}
