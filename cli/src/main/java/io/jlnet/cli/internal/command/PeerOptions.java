package io.jlnet.cli.internal.command;

/** The options of {@code peer} and {@code udsp}. */
final class PeerOptions {
    private static final Option PRIMARY = new Option("prim_nid", "NID", "The peer's primary NID.");

    static final Option[] ADD = {
        PRIMARY,
        new Option("nid", "NIDS", "Its other NIDs, or ranges of them. Without --prim_nid, the first is primary."),
        new Option("non_mr", "", "The peer is not Multi-Rail."),
        new Option("lock_prim", "", "Keep the primary NID, as is always done.")
    };
    static final Option[] DEL = {
        PRIMARY,
        new Option("nid", "NIDS", "The NIDs to take from it (all)."),
        new Option("force", "", "Also if its primary NID is locked, as is always done.")
    };
    static final Option[] SET = {Option.NIDS, Option.ALL, new Option("health", "N", "0 to 1000.")};

    static final Option[] RECOVERY = {
        new Option("local", "", "Those of this node.").or("-l"), new Option("peer", "", "Those of peers.").or("-p")
    };

    static final Option INDEX = new Option("idx", "N", "The rule's place in the list, from 0.");
    static final Option[] ADD_RULE = {
        new Option("src", "NIDS", "A net of this node, or NIDs of it."),
        new Option("dst", "NIDS", "A net of peers, or NIDs of them."),
        new Option("rte", "NIDS", "With --dst: the gateways to prefer."),
        new Option("priority", "N", "With --src or --dst alone: 0 comes first."),
        INDEX
    };

    private PeerOptions() {}
}
