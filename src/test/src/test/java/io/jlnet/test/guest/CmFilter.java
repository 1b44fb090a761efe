package io.jlnet.test.guest;

/** Drops some of the RoCE packets that come to a guest, until it is closed. */
public final class CmFilter implements AutoCloseable {
    /** Sent to queue pair 1, with this attribute in its management datagram. Offsets count bits from the UDP header. */
    private static final String CM_MESSAGE = "udp dport 4791 @th,104,24 1 @th,352,16 %#x";

    private static final int REQUEST = 0x10;
    private static final int READY_TO_USE = 0x14;

    private final Guest guest;

    private CmFilter(Guest guest, String rules) {
        this.guest = guest;
        guest.sh("nft 'table ip cm { chain in { type filter hook input priority 0; " + rules + "; }; }'")
                .ok();
    }

    /** Loses the last message of each handshake that the guest accepts. */
    public static CmFilter losingReadyToUse(Guest guest) {
        return new CmFilter(guest, CM_MESSAGE.formatted(READY_TO_USE) + " counter drop");
    }

    public static CmFilter losingRequests(Guest guest) {
        return new CmFilter(guest, CM_MESSAGE.formatted(REQUEST) + " counter drop");
    }

    /** Lets connection requests in, and nothing that follows them. */
    public static CmFilter passingOnlyRequests(Guest guest) {
        return new CmFilter(guest, CM_MESSAGE.formatted(REQUEST) + " accept; udp dport 4791 counter drop");
    }

    public boolean hasDropped() {
        return !guest.sh("nft list table ip cm").ok().contains("packets 0 ");
    }

    @Override
    public void close() {
        guest.sh("nft delete table ip cm").ok();
    }
}
