package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.collect.Linked;
import io.jlnet.internal.rpc.mail.Bytes;
import io.jlnet.internal.rpc.wire.Status;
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
    final Bytes body = new Bytes();
    private @Nullable Session session;
    long id;
    Status status = Status.OK;
    int code;
    /** Set while a {@link Handler} has it. */
    @Nullable
    ServedCall call;

    void belongTo(@Nullable Session owner) {
        session = owner;
    }

    Session session() {
        return requireNonNull(session);
    }

    boolean isAnswered() {
        return age.isQueued();
    }
}
