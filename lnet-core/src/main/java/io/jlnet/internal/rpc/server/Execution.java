package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.metrics.CountedCall;
import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.Linked;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The server's record of an accepted call, and later of its reply. Pooled. */
final class Execution extends Linked<Execution> {
    /** Its node in the list of all cached replies. The record itself is already linked into its session's queue. */
    final class CacheNode extends Linked<CacheNode> {
        Execution execution() {
            return Execution.this;
        }
    }

    final CacheNode cacheNode = new CacheNode();
    final ReturnPath path = new ReturnPath();
    final BodyCopy body = new BodyCopy();
    final CountedCall counted = new CountedCall();
    private @Nullable ClientSession session;
    long id;
    /** Whether the client was told that it is parked, so that the watermark may pass it. */
    boolean parked;

    ReplyStatus status = ReplyStatus.OK;
    int code;
    /** Set while a {@link Handler} has it. */
    @Nullable
    ServedCall call;

    /** Set until the answer, if the service has interceptors. */
    @Nullable
    InterceptedCall intercepted;

    void tellInterceptors(ReplyStatus outcome, int detail, ByteBuffer reply) {
        if (intercepted != null) {
            intercepted.onAnswer(outcome, detail, reply);
            intercepted = null;
        }
    }

    void belongTo(@Nullable ClientSession owner) {
        session = owner;
    }

    ClientSession session() {
        return requireNonNull(session);
    }

    boolean isAnswered() {
        return cacheNode.isQueued();
    }
}
