package io.jlnet.rpc;

import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;

/**
 * Is told how a {@link Call} ends: one of {@link #onReply} and {@link #onFailure}, then {@link #onRelease}. It runs on
 * the node's loop, so it must not block. It is never called from inside a method that the listener itself has called.
 */
public interface CallListener {
    /** The server has answered. The body is big-endian, and valid only until this method returns. */
    void onReply(Call call, ByteBuffer body);

    /** The call failed. The failure is a {@link ServiceException} if the handler reported one. */
    void onFailure(Call call, LnetException failure);

    /** The caller owns the call and its source or sink again. This is the place to send the next call. */
    void onRelease(Call call);
}
