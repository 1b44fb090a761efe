package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import org.jspecify.annotations.Nullable;

/** One DATA, OFFER or FIN frame, until it is acknowledged. It never changes, so a repeat is an exact copy. Reusable. */
final class Segment extends Linked<Segment> implements MatchListener {
    int kind;
    long offset;
    int length;
    long key;

    @Nullable
    Block block;

    private final Endpoint endpoint;
    private @Nullable MatchEntry entry;
    private boolean exposed;

    Segment(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    long end() {
        return offset + length;
    }

    /** Returns where in its block it starts. */
    int position() {
        return block == null ? 0 : (int) (offset - block.start);
    }

    /** Lets the peer GET it, under match bits that nobody else can guess and no late GET has. */
    void expose(Block source) {
        key = endpoint.newId();
        try {
            if (entry == null) {
                entry = endpoint.node
                        .newMatchEntry()
                        .portal(Frame.PORTAL)
                        .options(MatchOption.GET, MatchOption.REMOTE_OFFSET);
            }
            entry.matchBits(key).buffer(source.buffer, position(), length).attach(this);
            source.retain();
            exposed = true;
        } catch (IllegalStateException e) {
            // The node is closing.
        }
    }

    /** Call once it has left its stream's queue. */
    void retire() {
        if (exposed) {
            requireNonNull(entry).unlink();
        } else {
            block = null;
            endpoint.recycle(this);
        }
    }

    @Override
    public void onEvent(MatchEvent event) {}

    @Override
    public void onUnlink(MatchEntry unlinked) {
        exposed = false;
        requireNonNull(block).close();
        if (!isQueued()) {
            retire();
        }
    }
}
