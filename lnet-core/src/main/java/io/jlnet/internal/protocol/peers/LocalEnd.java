package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.credits.CreditPool;
import io.jlnet.internal.protocol.credits.OutstandingCredits;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** One of this node's NIDs, as the near end of paths: its link, its credits and its counts. */
public abstract class LocalEnd {
    public final LinkSettings settings;
    public final Nid nid;
    public final int peerCredits;
    public final int peerTimeoutSeconds;
    public final CreditPool<Outbound> credits;
    public final OutstandingCredits outstanding = new OutstandingCredits();
    public final Statistics statistics = new Statistics();

    /** The health that was set by hand, as far as it has recovered. A new path starts with it. */
    public int health = Path.MAX_HEALTH;

    /** Set once it is being removed. */
    public @Nullable Fault closedBy;

    protected LocalEnd(LinkSettings settings) {
        this.settings = settings;
        this.nid = settings.nid();
        this.peerCredits = settings.config().peerCredits();
        this.peerTimeoutSeconds = settings.config().peerTimeoutSeconds();
        this.credits = new CreditPool<>(settings.config().credits());
    }

    /** Returns how many of one peer's messages this interface may hold for forwarding. */
    public int routerCreditsPerPeer() {
        NetConfig config = settings.config();
        return config.peerBufferCredits() > 0 ? config.peerBufferCredits() : config.peerCredits();
    }

    public abstract boolean isUp();

    public abstract Link link();
}
