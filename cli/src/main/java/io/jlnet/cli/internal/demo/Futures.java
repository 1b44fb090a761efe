package io.jlnet.cli.internal.demo;

import io.jlnet.lnet.LnetException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Waits for the node's futures, all of which have a deadline. */
final class Futures {
    private Futures() {}

    static <T> T await(CompletableFuture<T> future) throws LnetException {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof LnetException failure) {
                throw failure;
            }
            throw e;
        }
    }
}
