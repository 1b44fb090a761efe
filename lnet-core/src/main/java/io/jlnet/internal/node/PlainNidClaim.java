package io.jlnet.internal.node;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.lnet.LnetException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's claim on the plain NID of one address, which it takes only once a peer needs it. */
final class PlainNidClaim {

    private final OpenInterface.Context context;
    private final HostInterface chosen;

    /** On the loop. */
    private final List<Consumer<@Nullable Fault>> waiting = new ArrayList<>();

    private volatile boolean wanted;
    private volatile Host.@Nullable Claim claim;

    PlainNidClaim(OpenInterface.Context context, HostInterface chosen) {
        this.context = context;
        this.chosen = chosen;
    }

    /** On the loop. */
    void request(Consumer<@Nullable Fault> done) {
        if (claim != null) {
            done.accept(null);
        } else {
            waiting.add(done);
            wanted = true;
            context.inspectSoon().run();
        }
    }

    /** Off the loop. */
    void inspect() {
        if (!wanted) {
            return;
        }
        wanted = false;
        try {
            claim = claim != null ? claim : context.host().claim(chosen);
            answer(null);
        } catch (LnetException e) {
            answer(Fault.of(e));
        }
    }

    private void answer(@Nullable Fault refusal) {
        context.engine().loop.execute(() -> {
            List<Consumer<@Nullable Fault>> due = List.copyOf(waiting);
            waiting.clear();
            due.forEach(done -> done.accept(refusal));
        });
    }

    void release() {
        Host.Claim held = claim;
        claim = null;
        if (held != null) {
            held.close();
        }
    }
}
