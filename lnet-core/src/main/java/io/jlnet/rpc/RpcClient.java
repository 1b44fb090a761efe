package io.jlnet.rpc;

import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Makes calls, to any number of services. Thread-safe; one is enough for a node. */
public interface RpcClient extends AutoCloseable {
    /** Returns a new, reusable call to a service on a node. */
    Call newCall(Nid server, String service);

    /** Returns a future that completes when a call that was refused for a full queue is worth sending again. */
    CompletableFuture<Void> whenReady();

    /** Lets calls under way finish for up to the given time, and fails the rest. Blocks. Closing again does nothing. */
    void close(Duration drainTime);

    /** As {@link #close(Duration)}, with 2 seconds. */
    @Override
    void close();
}
