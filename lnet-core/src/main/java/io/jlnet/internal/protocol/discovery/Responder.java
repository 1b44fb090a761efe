package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.memory.Memory;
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

    private final Engine engine;
    private final BiConsumer<Nid, PingInfo> onPush;
    private @Nullable MatchEntry pingTarget;

    Responder(Engine engine, BiConsumer<Nid, PingInfo> onPush) {
        this.engine = engine;
        this.onPush = onPush;
    }

    /** Each push gets its own buffer, so that a stalled one blocks no other. */
    void expectPush(Header header) {
        if (header.matchBits == DiscoveryTransfer.MATCH_BITS) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.min(header.payloadLength, PingInfo.MAX_BYTES));
            attach(
                    entryOver(bytes)
                            .options(MatchOption.PUT, MatchOption.TRUNCATE)
                            .threshold(1),
                    event -> take(event, bytes));
        }
    }

    private void take(MatchEvent push, ByteBuffer bytes) {
        if (push.failure() != null || !engine.admission.hasTrustedSource(push)) {
            return;
        }
        PingInfo info;
        try {
            info = PingInfo.decode(bytes).from(push.source());
        } catch (IllegalArgumentException e) {
            engine.guards.log.debug(LOG, "Ignored a push from {}: {}", push.source(), e.getMessage());
            return;
        }
        onPush.accept(push.source(), info);
    }

    /** Replaces the ping reply. A reply in flight keeps its old contents. */
    void publish(PingInfo info) {
        MatchEntry next = entryOver(info.encode())
                .options(MatchOption.GET, MatchOption.TRUNCATE, MatchOption.REMOTE_OFFSET, MatchOption.FIRST);
        attach(next, event -> {});
        if (pingTarget != null) {
            pingTarget.unlink();
        }
        pingTarget = next;
    }

    private static void attach(MatchEntry entry, MatchListener listener) {
        try {
            entry.attach(listener);
        } catch (ClosedException e) {
            // A link may report a port change, or deliver a push, while the node closes.
        }
    }

    private MatchEntry entryOver(ByteBuffer bytes) {
        return engine.newMatchEntry(DiscoveryTransfer.PORTAL)
                .portal(DiscoveryTransfer.PORTAL)
                .matchBits(DiscoveryTransfer.MATCH_BITS)
                .buffer(Memory.wrap(bytes));
    }
}
