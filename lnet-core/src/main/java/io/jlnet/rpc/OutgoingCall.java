package io.jlnet.rpc;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One send of a call, as a {@link ClientInterceptor} sees it. It can be changed only until that returns. */
public interface OutgoingCall {
    /** Returns the node that is called. */
    Nid server();

    /** Returns the service's name. */
    String service();

    /** Returns the operation code. */
    int operation();

    /**
     * Adds metadata to this send, unless the call has its own value for the key. It is left out for a server that is
     * too old for metadata.
     *
     * @throws IllegalArgumentException past the limits of {@link Call#metadata}, which both kinds share
     */
    void metadata(String key, String value);

    /**
     * Adds a listener that is told once how the send ends, before the caller is: with the failure, or null for a
     * reply. It runs on the node's loop, or on the sending thread if nothing was sent, and must not block.
     */
    void onOutcome(Consumer<@Nullable LnetException> listener);
}
