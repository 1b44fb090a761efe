package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.stream.Stream;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call of {@code connect}, until the peer answers or the time is up. On the loop, once it is made. */
final class Dial {
    final Nid to;
    final int port;
    final CompletableFuture<Stream> future;

    private final Endpoint endpoint;
    private final long timeout;
    private final Alarm alarm;
    private @Nullable Connection connection;
    private @Nullable LnetException lastFailure;
    private boolean reached;

    Dial(Endpoint endpoint, Nid to, int port, long timeout) {
        this.endpoint = endpoint;
        this.to = to;
        this.port = port;
        this.timeout = timeout;
        this.future = endpoint.newFuture();
        this.alarm = endpoint.loop.newAlarm(this::onTimeout);
    }

    void start() {
        if (endpoint.isStopped()) {
            fail(Endpoint.nodeClosed());
            return;
        }
        alarm.set(timeout);
        connection = Connection.connect(endpoint, this, endpoint.newPort());
        var unused = future.exceptionally(early -> {
            endpoint.execute(this::stop);
            return null;
        });
    }

    void onSent() {
        reached = true;
        lastFailure = null;
    }

    void onSendFailed(LnetException why) {
        lastFailure = why;
        Reason reason = why.reason();
        if (reason != Reason.CONNECTION_LOST && reason != Reason.TIMED_OUT && reason != Reason.PEER_RESTARTED) {
            fail(new LnetException(reason, Stage.CONNECT, to, describe(why.getMessage()), why.diagnosis()));
        }
    }

    void onRefused(boolean hasStreams) {
        String why = hasStreams ? "the peer has streams, but none on that port" : "the peer has not started streams";
        fail(new LnetException(Reason.NOT_LISTENING, Stage.CONNECT, to, describe(why)));
    }

    private void onTimeout() {
        String why = lastFailure != null
                ? ": " + lastFailure.getMessage()
                : reached
                        ? ", though the request was sent: the peer may be too old to have streams, or too busy"
                        : ", and no connection to the peer";
        fail(new LnetException(
                Reason.TIMED_OUT, Stage.CONNECT, to, describe("no answer in " + Timeouts.describe(timeout) + why)));
    }

    private String describe(@Nullable String why) {
        return "cannot open a stream to port " + port + " of " + to + ": " + why;
    }

    void succeed(Stream stream) {
        connection = null;
        alarm.cancel();
        endpoint.node.executor().execute(() -> {
            if (!future.complete(stream)) {
                stream.reset();
            }
        });
    }

    void fail(LnetException why) {
        stop();
        endpoint.node.executor().execute(() -> future.completeExceptionally(why));
    }

    private void stop() {
        alarm.cancel();
        if (connection != null) {
            connection.forget();
            connection = null;
        }
    }
}
