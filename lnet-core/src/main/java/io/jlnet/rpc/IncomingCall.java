package io.jlnet.rpc;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call, as a {@link ServerInterceptor} sees it. It can be changed only until that returns. */
public interface IncomingCall {
    /** Returns the caller's primary NID. */
    Nid peer();

    /** Returns the service's name. */
    String service();

    /** Returns the operation code. */
    int operation();

    /** Returns the caller's metadata, which cannot be changed. */
    Map<String, String> metadata();

    /**
     * Opens a scope on the handler's thread just before the handler, and closes it when that returns, as to make a
     * context current. If opening throws, the call fails as if the handler had, and the handler does not run. By then
     * a large body has arrived. For an inline handler the thread is the node's loop.
     */
    void aroundHandler(Callable<? extends AutoCloseable> scope);

    /**
     * Adds a listener that is told once how the call ends, whether by an answer, a refusal, a cancel, its deadline or
     * the server's close: with the failure, or null for a reply. It runs on the node's loop, so it must not block.
     */
    void onOutcome(Consumer<@Nullable LnetException> listener);
}
