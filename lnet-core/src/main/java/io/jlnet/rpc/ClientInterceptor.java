package io.jlnet.rpc;

/** Sees every call that a client sends, as to add a token or to trace it. */
@FunctionalInterface
public interface ClientInterceptor {
    /**
     * Runs on the sending thread, once for each send, however often the client has to resend it. That thread is the
     * node's loop if a listener sends. If this throws, so does the send, and nothing is sent.
     */
    void intercept(OutgoingCall call);
}
