package io.jlnet.internal.access;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What an RPC service was built with. The handlers' types are parameters, since this package may not use the API. */
public record ServiceSettings<H, I, S>(
        Map<Integer, H> handlers,
        Map<Integer, I> inlineHandlers,
        List<S> interceptors,
        int quota,
        int quotaPerPeer,
        long replyCacheBytes,
        int maxBodyBytes,
        @Nullable Executor executor) {}
