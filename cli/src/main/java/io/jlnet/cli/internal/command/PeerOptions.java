package io.jlnet.cli.internal.command;

/** The options of {@code peer} and {@code debug recovery}. */
final class PeerOptions {
    private static final Option PRIMARY = new Option("prim_nid", "NID", "The peer's primary NID.").or("-k");

    static final Option[] ADD = {
        PRIMARY,
        new Option("nid", "NIDS", "Its other NIDs, or ranges of them. Without --prim_nid, the first is primary.")
                .or("-n"),
        new Option("non_mr", "", "The peer is not Multi-Rail.").or("-m"),
        new Option("lock_prim", "", "Lock the primary NID: only 'peer del --force' removes it.").or("-l")
    };
    static final Option[] DEL = {
        PRIMARY,
        new Option("nid", "NIDS", "The NIDs to take from it (all).").or("-n"),
        new Option("force", "", "Also if its primary NID is locked.").or("-f")
    };
    static final Option[] SET = {
        Option.NIDS.or("-n"),
        Option.ALL.or("-a"),
        new Option("health", "N", "0 to 1000.").or("-t"),
        new Option("state", "BITS", "Or the 'peer state' of 'peer show -v 3'.").or("-s")
    };

    static final Option[] RECOVERY = {
        new Option("local", "", "Those of this node.").or("-l"), new Option("peer", "", "Those of peers.").or("-p")
    };

    private PeerOptions() {}
}
