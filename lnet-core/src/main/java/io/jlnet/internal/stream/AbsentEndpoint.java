package io.jlnet.internal.stream;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BooleanSupplier;

/** Refuses each OPEN at a node that has not started streams. Every node has one, so it holds no buffer. On the loop. */
public final class AbsentEndpoint implements MatchListener, TransferListener {
    /** An OPEN that finds no room is repeated. */
    private static final int MAX_UNDER_WAY = 256;

    private final Node node;
    private final BooleanSupplier started;
    private int underWay;

    private AbsentEndpoint(Node node, BooleanSupplier started) {
        this.node = node;
        this.started = started;
    }

    /** From any thread. It asks {@code started}, since an OPEN can overtake the entries of a new endpoint. */
    public static void attach(Node node, BooleanSupplier started) {
        node.newMatchEntry()
                .portal(Frame.PORTAL)
                .matchBits(Frame.MATCH_BITS)
                .options(MatchOption.PUT, MatchOption.TRUNCATE, MatchOption.FALLBACK)
                .attach(new AbsentEndpoint(node, started));
    }

    @Override
    public void onEvent(MatchEvent event) {
        if (event.headerData() == 0 || underWay == MAX_UNDER_WAY || started.getAsBoolean()) {
            return;
        }
        Frame refusal = new Frame().start(Frame.REFUSE, event.headerData(), 0);
        refusal.key = Frame.NOT_STARTED;
        ByteBuffer bytes = ByteBuffer.allocate(Frame.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        refusal.encode(bytes);
        try {
            boolean sent = node.newTransfer()
                    .acknowledged(false)
                    .portal(Frame.PORTAL)
                    .matchBits(Frame.MATCH_BITS)
                    .preferFrom(event.target())
                    .to(event.source(), event.sourcePid())
                    .buffer(node.buffers().wrap(bytes))
                    .put(this);
            underWay += sent ? 1 : 0;
        } catch (IllegalStateException e) {
            // The node is closing.
        }
    }

    @Override
    public void onSuccess(Transfer done, long length) {}

    @Override
    public void onFailure(Transfer done, LnetException failure) {}

    @Override
    public void onRelease(Transfer done) {
        underWay--;
    }
}
