package io.jlnet.internal.discovery;

import io.jlnet.internal.engine.Engine;
import io.jlnet.internal.loop.ClosedException;
import io.jlnet.internal.memory.Memory;
import io.jlnet.internal.wire.PingInfo;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers pings with this node's NIDs, and takes in pushes. */
final class Responder {
    private static final Logger LOG = LoggerFactory.getLogger(Responder.class);
    /** A push that finds none free waits, since the portal is lazy. */
    private static final int PUSH_BUFFERS = 8;

    private final Engine engine;
    private @Nullable MatchEntry pingTarget;

    Responder(Engine engine, BiConsumer<Nid, PingInfo> onPush) {
        this.engine = engine;
        engine.setLazy(Exchange.PORTAL, true);
        for (int i = 0; i < PUSH_BUFFERS; i++) {
            ByteBuffer bytes = ByteBuffer.allocate(PingInfo.MOST_BYTES);
            entryOver(bytes)
                    .options(MatchOption.PUT, MatchOption.TRUNCATE)
                    .threshold(1)
                    .attach(new PushTarget(engine, bytes, onPush));
        }
    }

    /** Replaces the answer. A reply under way keeps the bytes it began with. */
    void publish(PingInfo info) {
        MatchEntry next = entryOver(info.encode())
                .options(MatchOption.GET, MatchOption.TRUNCATE, MatchOption.REMOTE_OFFSET, MatchOption.FIRST);
        try {
            next.attach(event -> {});
        } catch (ClosedException e) {
            // A link may report its port while the node closes.
            return;
        }
        if (pingTarget != null) {
            pingTarget.unlink();
        }
        pingTarget = next;
    }

    private MatchEntry entryOver(ByteBuffer bytes) {
        return engine.newMatchEntry(Exchange.PORTAL)
                .portal(Exchange.PORTAL)
                .matchBits(Exchange.MATCH_BITS)
                .buffer(Memory.wrap(bytes));
    }

    private record PushTarget(Engine engine, ByteBuffer bytes, BiConsumer<Nid, PingInfo> onPush)
            implements MatchListener {
        @Override
        public void onEvent(MatchEvent event) {
            if (event.failure() != null || !engine.isVouchedFor(event)) {
                return;
            }
            PingInfo info;
            try {
                info = PingInfo.decode(bytes.slice(0, (int) event.length()));
            } catch (IllegalArgumentException e) {
                LOG.debug("Ignored a push from {}: {}", event.source(), e.getMessage());
                return;
            }
            onPush.accept(event.source(), info);
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            entry.attach(this);
        }
    }
}
