package io.jlnet.netty;

import io.jlnet.lnet.Loop;
import io.jlnet.stream.Stream;
import io.netty.channel.EventLoop;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** The ways to close that {@code SO_LINGER} chooses. */
final class Linger {
    private Linger() {}

    /** As a socket does, it first sends what it can. */
    static void reset(Stream stream, Loop loop) {
        stream.flush();
        try {
            loop.execute(stream::reset);
        } catch (IllegalStateException e) {
            // The node is closed.
            stream.reset();
        }
    }

    /** Closes the stream, and returns what runs a task once the peer has all its bytes, or the time is over. */
    static Executor afterDelivery(Stream stream, int seconds, EventLoop loop) {
        stream.close();
        return task -> {
            var unused = stream.whenEnded()
                    .copy()
                    .orTimeout(seconds, TimeUnit.SECONDS)
                    .whenComplete((ended, failure) -> {
                        try {
                            loop.execute(task);
                        } catch (RejectedExecutionException e) {
                            task.run();
                        }
                    });
        };
    }
}
