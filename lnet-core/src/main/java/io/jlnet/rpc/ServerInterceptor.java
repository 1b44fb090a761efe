package io.jlnet.rpc;

/** Sees every call that a service takes, inline or not, as to check a token or to trace it. */
@FunctionalInterface
public interface ServerInterceptor {
    /**
     * Runs before the call waits for its turn, before any bulk or large body moves, and not for resends. It runs on the
     * node's loop, so it must not block; {@link IncomingCall#aroundHandler} is for a check that does.
     *
     * @throws ServiceException to refuse the call with that error; anything else also keeps the handler from running,
     *     and is logged, and the caller gets only {@code HANDLER_FAILED}
     */
    void intercept(IncomingCall call) throws ServiceException;
}
