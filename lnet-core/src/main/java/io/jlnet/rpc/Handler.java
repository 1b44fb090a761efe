package io.jlnet.rpc;

/** Serves one operation. It runs at most once for each call, however often the client had to send it. */
@FunctionalInterface
public interface Handler {
    /**
     * Answers the request, now or later from any thread. A request that is never answered ends at its deadline.
     *
     * @throws ServiceException to fail the call with that error; anything else is logged, and the caller gets only
     *     {@code HANDLER_FAILED}
     */
    void handle(Request request) throws Exception;
}
