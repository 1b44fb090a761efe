package io.jlnet.internal.status;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A snapshot of one peer. */
public record PeerStatus(Nid primaryNid, boolean multiRail, List<Interface> interfaces) {
    /**
     * One of the peer's interfaces.
     *
     * @param state {@code up}, {@code down}, or {@code NA} if nothing is known or it has been silent for the peer timeout
     */
    public record Interface(
            Nid nid,
            String state,
            CreditStatus credits,
            Statistics statistics,
            @Nullable Fault lastError) {}
}
