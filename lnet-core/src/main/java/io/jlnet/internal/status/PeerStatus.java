package io.jlnet.internal.status;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one peer.
 *
 * @param configured whether it was made by hand
 */
public record PeerStatus(
        Nid primaryNid, boolean multiRail, boolean configured, PeerTransport transport, List<Interface> interfaces) {
    /**
     * One of the peer's interfaces.
     *
     * @param state {@code up}, {@code down}, or {@code NA} if nothing is known or it has been silent for the peer timeout
     * @param routerCredits for the messages that it gives this node to forward
     */
    public record Interface(
            Nid nid,
            String state,
            CreditStatus credits,
            CreditStatus routerCredits,
            Statistics statistics,
            @Nullable Fault lastError,
            int netPriority,
            int nidPriority,
            List<PathStatus> paths) {
        /** An interface is as healthy as the best path to it. */
        public int health() {
            return paths.stream().mapToInt(PathStatus::health).max().orElse(PathStatus.WHOLE);
        }
    }
}
