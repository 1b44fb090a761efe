package io.jlnet.rpc;

import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;

/**
 * Hears how a {@link Call} ends: one of {@link #onReply} and {@link #onFailure}, then {@link #onRelease}. Runs on the
 * node's loop, so it must not block, and never inside a call that the listener's own code made.
 */
public interface CallListener {
    /** The server has answered. The body is big-endian, and lent for this call only. */
    void onReply(Call call, ByteBuffer body);

    /** The call failed; with a {@link ServiceException} if the handler said so. */
    void onFailure(Call call, LnetException failure);

    /** The source or sink, and the call, are the caller's again. This is the place to send the next one. */
    void onRelease(Call call);
}
