package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** The neighbour at the far end of a connection. It remembers the path, so that a message needs no look-up. */
final class Origin implements InboundSource {
    private final Engine engine;
    private final Receiver receiver;
    private final LocalInterface local;
    private final Nid sender;
    private @Nullable Path path;

    Origin(Engine engine, LocalInterface local, Nid sender) {
        this.engine = engine;
        this.receiver = engine.receiver;
        this.local = local;
        this.sender = sender;
    }

    @Override
    public Inbound next() {
        Path known = path;
        if (known == null || known.isForgotten()) {
            known = engine.peers.get(sender).pathFrom(local);
            path = known;
        }
        return receiver.newIncoming().reset(known, sender);
    }
}
