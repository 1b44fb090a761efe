package io.jlnet.internal.protocol.status;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one peer.
 *
 * @param configured whether it was made by hand
 * @param discovered whether it has given its own list of NIDs
 * @param locked whether its primary NID is locked
 */
public record PeerStatus(
        Nid primaryNid,
        boolean multiRail,
        boolean configured,
        boolean discovered,
        boolean locked,
        PeerTransport transport,
        List<Interface> interfaces) {
    /**
     * One of the peer's interfaces.
     *
     * @param state {@code up}, {@code down}, or {@code NA} if nothing is known or it has been silent for the peer
     *     timeout
     * @param queuedBytes the size of the messages in flight to it, headers included
     * @param routerCredits the credits for its messages that this node forwards
     */
    public record Interface(
            Nid nid,
            String state,
            CreditStatus credits,
            long queuedBytes,
            CreditStatus routerCredits,
            Statistics statistics,
            @Nullable Fault lastError,
            int netPriority,
            int nidPriority,
            List<PathStatus> paths) {
        /** An interface is as healthy as the best path to it. */
        public int health() {
            return Health.of(paths).value();
        }
    }
}
