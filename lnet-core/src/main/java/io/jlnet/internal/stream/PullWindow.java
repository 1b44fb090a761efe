package io.jlnet.internal.stream;

import io.jlnet.lnet.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the GETs to one peer, for which its streams take turns. Each answer takes one of the peer's 8 credits, and its
 * small frames must not queue behind all the bulk. On the loop.
 */
final class PullWindow {
    private static final int MAX_PULLS = 6;

    /** Any number of GETs may be under way while they are this short together. */
    private static final int FEW_BYTES = 2 * Node.MTU;

    private final Endpoint endpoint;
    private final ArrayDeque<Connection> waiting = new ArrayDeque<>();

    /** Oldest first. */
    private final List<Piece> pulls = new ArrayList<>();

    private final Runnable serve = this::serve;
    private @Nullable Connection served;
    private boolean scheduled;
    private long timeout;
    private long bytes;

    PullWindow(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Returns whether the stream may start one GET. If not, it is advanced when its turn comes. */
    boolean admits(Connection connection) {
        if (hasRoom() && (waiting.isEmpty() || served == connection)) {
            served = null;
            return true;
        }
        if (!connection.awaitsPull) {
            waiting.add(connection);
            connection.awaitsPull = true;
        }
        return false;
    }

    private boolean hasRoom() {
        return pulls.size() < MAX_PULLS || bytes < FEW_BYTES;
    }

    void onStart(Piece piece) {
        pulls.add(piece);
        bytes += piece.length;
        piece.movedAt = endpoint.loop.nanoTime();
    }

    /** Returns how long a GET has waited. Time in which an earlier one was moving does not count. */
    long waited(Piece piece) {
        long now = endpoint.loop.nanoTime();
        for (int i = pulls.indexOf(piece); i >= 0; i--) {
            if (pulls.get(i).isMoving()) {
                piece.movedAt = now;
                break;
            }
        }
        return now - piece.movedAt;
    }

    /** Returns the wait that recent answers make normal. */
    long timeout() {
        return timeout;
    }

    void onSuccess(Piece piece) {
        long now = endpoint.loop.nanoTime();
        timeout = Math.max(2 * (now - piece.movedAt), timeout - timeout / 4);
        for (int i = pulls.indexOf(piece) + 1; i < pulls.size(); i++) {
            pulls.get(i).movedAt = now;
        }
        onEnd(piece);
    }

    void onEnd(Piece piece) {
        pulls.remove(piece);
        bytes -= piece.length;
        if (!waiting.isEmpty() && !scheduled) {
            scheduled = endpoint.execute(serve);
        }
    }

    private void serve() {
        scheduled = false;
        while (hasRoom() && !waiting.isEmpty()) {
            Connection next = waiting.remove();
            next.awaitsPull = false;
            served = next;
            next.advance();
            served = null;
        }
    }
}
