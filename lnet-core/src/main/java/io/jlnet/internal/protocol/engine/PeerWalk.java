package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.protocol.peers.PeerCursor;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.runtime.loop.Task;
import java.util.List;
import java.util.function.Consumer;

/** Runs an action for every NID in the peer table: one batch at once, and one more in each later loop step. */
public final class PeerWalk {
    private final Engine engine;
    private final Consumer<List<PeerInterface>> action;
    private final Runnable done;
    private final Task next = Task.of(this::next);
    private PeerCursor cursor;

    public PeerWalk(Engine engine, Consumer<List<PeerInterface>> action, Runnable done) {
        this.engine = engine;
        this.action = action;
        this.done = done;
        this.cursor = engine.peers.cursor();
    }

    /** A walk that is still running starts over. */
    public void start() {
        cursor = engine.peers.cursor();
        if (!next.isQueued()) {
            next();
        }
    }

    private void next() {
        try {
            action.accept(cursor.nextInterfaces(engine.paths.batchSize()));
        } finally {
            if (cursor.hasNext()) {
                engine.loop.inNextStep(next);
            } else {
                done.run();
            }
        }
    }
}
