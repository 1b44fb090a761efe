package io.jlnet.lnet;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure, with its reason, its diagnosis, how far the operation came and the peer concerned. */
public class LnetException extends IOException {
    private static final long serialVersionUID = 1;

    /** Why it failed. */
    private final Reason reason;
    /** How far the operation came. */
    private final Stage stage;
    /** Its cause, with evidence and a fix. */
    private final Diagnosis diagnosis;

    private final transient @Nullable Nid peer;

    /** Makes a failure to set something up. */
    public LnetException(Reason reason, String message) {
        this(reason, message, null);
    }

    /**
     * Makes a failure to set something up, caused by another. It keeps that one's diagnosis if the reason is the same.
     */
    public LnetException(Reason reason, String message, @Nullable Throwable cause) {
        this(
                reason,
                message,
                cause instanceof LnetException inner && inner.reason == reason ? inner.diagnosis : Diagnosis.of(reason),
                cause);
    }

    /** Makes a diagnosed failure to set something up. */
    public LnetException(Reason reason, String message, Diagnosis diagnosis, @Nullable Throwable cause) {
        super(message, cause);
        this.diagnosis = diagnosis;
        this.reason = reason;
        this.stage = Stage.SETUP;
        this.peer = null;
    }

    /** Makes the failure of an operation. */
    public LnetException(Reason reason, Stage stage, Nid peer, String message) {
        this(reason, stage, peer, message, Diagnosis.of(reason));
    }

    /** Makes the diagnosed failure of an operation. */
    public LnetException(Reason reason, Stage stage, Nid peer, String message, Diagnosis diagnosis) {
        super(message);
        this.diagnosis = diagnosis;
        this.reason = reason;
        this.stage = stage;
        this.peer = peer;
    }

    /** Returns why it failed. */
    public Reason reason() {
        return reason;
    }

    /** Returns the cause's stable code, the evidence for it and what to do. */
    public Diagnosis diagnosis() {
        return diagnosis;
    }

    /** Returns the reason's Linux errno, positive. */
    public int errno() {
        return reason.errno();
    }

    /** Returns how far the operation came. */
    public Stage stage() {
        return stage;
    }

    /** Returns the peer, or null if none was involved. */
    public @Nullable Nid peer() {
        return peer;
    }

    /** Returns whether the peer may have received the message, or executed the call. If not, it is safe to repeat. */
    public boolean mayHaveArrived() {
        return stage == Stage.SEND || stage == Stage.RESPONSE;
    }

    /** Returns the message, followed by the diagnosis if that has evidence. A stack trace prints this. */
    @Override
    public @Nullable String getLocalizedMessage() {
        return diagnosis.evidence().isEmpty() ? getMessage() : getMessage() + " (" + diagnosis + ")";
    }
}
