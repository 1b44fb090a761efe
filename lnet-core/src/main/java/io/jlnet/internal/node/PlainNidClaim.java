package io.jlnet.internal.node;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client's claim on the plain NID of one address. It lasts while a dial or a connection uses that NID, and no node
 * asks for it.
 */
final class PlainNidClaim {

    private final OpenInterface.Context context;
    private final HostInterface chosen;
    private final LocalInterface local;

    /** On the loop. */
    private final List<Consumer<@Nullable Fault>> waiting = new ArrayList<>();

    /** Taken off the loop, and given up on it. */
    private final AtomicReference<Host.@Nullable Claim> claim = new AtomicReference<>();

    private volatile boolean wanted;

    PlainNidClaim(OpenInterface.Context context, HostInterface chosen, LocalInterface local) {
        this.context = context;
        this.chosen = chosen;
        this.local = local;
    }

    /** On the loop. */
    void request(Consumer<@Nullable Fault> done) {
        if (claim.get() != null) {
            done.accept(null);
        } else {
            waiting.add(done);
            wanted = true;
            context.inspectSoon().run();
        }
    }

    /** Off the loop. */
    void inspect() {
        Host.Claim held = claim.get();
        if (held != null) {
            String requester = held.renew();
            context.engine().loop.execute(() -> review(held, requester));
        }
        if (wanted) {
            wanted = false;
            Fault refusal = held == null ? take() : null;
            context.engine().loop.execute(() -> answer(refusal));
        }
    }

    private @Nullable Fault take() {
        try {
            claim.set(context.host().borrow(chosen, context.drivers().get().portOf(chosen.nid())));
            return null;
        } catch (LnetException e) {
            return Fault.of(e);
        }
    }

    private void answer(@Nullable Fault refusal) {
        List<Consumer<@Nullable Fault>> due = List.copyOf(waiting);
        waiting.clear();
        for (Consumer<@Nullable Fault> done : due) {
            if (refusal != null) {
                done.accept(refusal);
            } else {
                // The claim may have been given up meanwhile.
                request(done);
            }
        }
    }

    private void review(Host.Claim held, @Nullable String requester) {
        Link link = local.link();
        List<Nid> users = link.plainNidUsers();
        // Cleared first, since a failed message may be sent again at once.
        if ((requester != null || users.isEmpty()) && claim.compareAndSet(held, null)) {
            try {
                if (requester != null) {
                    users.forEach(
                            peer -> link.disconnect(peer, PortRequest.plainNidTaken(local.nid(), peer, requester)));
                }
            } finally {
                held.close();
            }
        }
    }

    void release() {
        Host.Claim held = claim.getAndSet(null);
        if (held != null) {
            held.close();
        }
    }
}
