package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.metrics.CountedCall;
import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.wire.Metadata;
import io.jlnet.internal.runtime.reuse.Uses;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings and state of a {@link Call}, which pass to the loop with each send and come back at its release. */
final class CallState {
    final Call owner;
    final Binding.Key target;
    final BodyCopy body = new BodyCopy();
    final CallBulk bulk;
    final Attempts attempts;
    final CountedCall counted = new CountedCall();
    final Uses uses = new Uses("the call is under way; wait for its release");
    int operation;
    Metadata metadata = Metadata.NONE;
    /** The call's own metadata, and what the interceptors have added for this send. */
    Metadata allMetadata = Metadata.NONE;

    @Nullable
    ParentRequest parent;

    Duration timeout = Duration.ofSeconds(50);
    long timeoutNanos = timeout.toNanos();

    private final Client client;

    CallState(Client client, Call owner, Binding.Key target) {
        this.client = client;
        this.owner = owner;
        this.target = target;
        this.attempts = new Attempts(client, this);
        this.bulk = new CallBulk(client, this);
    }

    /** Returns an idle copy with the same settings, without the source or sink. */
    CallState copy() {
        CallState copy = new CallState(client, owner, target);
        copy.body.set(body.view());
        copy.bulk.copyFrom(bulk);
        copy.operation = operation;
        copy.metadata = metadata;
        copy.parent = parent == null ? null : new ParentRequest(parent.request);
        copy.timeout = timeout;
        copy.timeoutNanos = timeoutNanos;
        return copy;
    }

    /** Names what the call uses that a server of revision 0 lacks, if anything. */
    @Nullable
    String newFeature() {
        if (!metadata.isEmpty()) {
            return "metadata";
        }
        return bulk.newFeature();
    }

    boolean send(CallListener listener) {
        requireNonNull(listener);
        return client.settings.interceptors().isEmpty()
                ? send(listener, metadata)
                : new InterceptedSend(this, listener).send(client.settings.interceptors());
    }

    boolean send(CallListener listener, Metadata all) {
        uses.begin();
        allMetadata = all;
        boolean admitted = false;
        boolean started = false;
        try {
            admitted = client.admission.tryEnter();
            if (admitted) {
                bulk.check();
                attempts.start(listener);
                started = true;
            }
            return started;
        } finally {
            if (!started) {
                if (admitted) {
                    client.admission.leave();
                }
                uses.end();
            }
        }
    }

    /** Hands the call back to the caller. */
    void release() {
        if (parent != null) {
            parent.unfollow();
        }
        bulk.onRelease();
        client.onReleased();
        uses.end();
    }
}
