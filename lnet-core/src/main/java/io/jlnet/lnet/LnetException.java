package io.jlnet.lnet;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure, with its reason, how far the operation came and the peer concerned. The message gives the details. */
public class LnetException extends IOException {
    private static final long serialVersionUID = 1;

    /** Why it failed. */
    private final Reason reason;
    /** How far the operation came. */
    private final Stage stage;

    private final transient @Nullable Nid peer;

    /** Makes a failure to set something up. */
    public LnetException(Reason reason, String message) {
        this(reason, message, null);
    }

    /** Makes a failure to set something up, caused by another. */
    public LnetException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.stage = Stage.SETUP;
        this.peer = null;
    }

    /** Makes the failure of an operation. */
    public LnetException(Reason reason, Stage stage, Nid peer, String message) {
        super(message);
        this.reason = reason;
        this.stage = stage;
        this.peer = peer;
    }

    /** Returns why it failed. */
    public Reason reason() {
        return reason;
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
}
