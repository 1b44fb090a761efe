package io.jlnet.rpc;

import java.nio.ByteBuffer;

/** Serves one operation on the node's loop, so it must not block. It runs at most once for each call. */
@FunctionalInterface
public interface InlineHandler {
    /**
     * Reads the request and puts the answer into {@code reply}. Both are big-endian, and valid only until this method
     * returns.
     *
     * @throws ServiceException to fail the call with that error; anything else is logged, and the caller gets only
     *     {@code HANDLER_FAILED}
     */
    void handle(ByteBuffer request, ByteBuffer reply) throws ServiceException;
}
