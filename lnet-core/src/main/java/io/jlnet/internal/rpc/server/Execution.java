package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.Linked;
import org.jspecify.annotations.Nullable;

/** The server's record that a call has been taken on, and then its reply. Pooled. */
final class Execution extends Linked<Execution> {
    /** Its place among all cached replies, as this object is itself in its session's queue. */
    final class Age extends Linked<Age> {
        Execution execution() {
            return Execution.this;
        }
    }

    final Age age = new Age();
    final ReturnPath path = new ReturnPath();
    final BodyCopy body = new BodyCopy();
    private @Nullable ClientSession session;
    long id;
    ReplyStatus status = ReplyStatus.OK;
    int code;
    /** Set while a {@link Handler} has it. */
    @Nullable
    ServedCall call;

    void belongTo(@Nullable ClientSession owner) {
        session = owner;
    }

    ClientSession session() {
        return requireNonNull(session);
    }

    boolean isAnswered() {
        return age.isQueued();
    }
}
