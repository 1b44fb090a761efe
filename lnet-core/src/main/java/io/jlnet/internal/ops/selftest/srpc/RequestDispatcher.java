package io.jlnet.internal.ops.selftest.srpc;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes the requests of one portal and hands each to a {@link ServerRpc}. Beyond a limit it drops them: a request that
 * waited in LNet would hold up its connection, and with it the bulk data that running RPCs are waiting for.
 */
public final class RequestDispatcher {
    private static final int INBOXES = 4;
    private static final int INBOX_BYTES = 256 * SrpcMessage.SIZE;

    private final Srpc srpc;
    private final int portal;
    private final int maxConcurrent;
    private final Function<ServerRpc, ServerRpc.Handler> handlers;
    private final List<MatchEntry> inboxes = new ArrayList<>();
    private final List<ServerRpc> rpcs = new ArrayList<>();
    private final ArrayDeque<ServerRpc> idle = new ArrayDeque<>();
    private boolean closed;

    public RequestDispatcher(
            Srpc srpc, int portal, int maxConcurrent, Function<ServerRpc, ServerRpc.Handler> handlers) {
        this.srpc = srpc;
        this.portal = portal;
        this.maxConcurrent = maxConcurrent;
        this.handlers = handlers;
    }

    public void open() {
        for (int i = 0; i < INBOXES; i++) {
            Inbox inbox = new Inbox();
            MatchEntry entry = srpc.node
                    .newMatchEntry()
                    .portal(portal)
                    .ignoreBits(-1)
                    .options(MatchOption.PUT)
                    .buffer(srpc.node.buffers().wrap(ByteBuffer.wrap(inbox.bytes)))
                    .maxSize(SrpcMessage.SIZE);
            inboxes.add(entry);
            entry.attach(inbox);
        }
        // For a burst that fills every inbox before the first is back.
        srpc.node.setLazy(portal, true);
    }

    /** Ends the requests that are being served. */
    public void abortAll() {
        rpcs.forEach(ServerRpc::abort);
    }

    public void close() {
        closed = true;
        inboxes.forEach(MatchEntry::unlink);
        abortAll();
        srpc.node.setLazy(portal, false);
    }

    private @Nullable ServerRpc idleRpc() {
        ServerRpc rpc = idle.pollLast();
        if (rpc == null && rpcs.size() < maxConcurrent) {
            rpc = new ServerRpc(srpc, handlers, idle::add);
            rpcs.add(rpc);
        }
        return rpc;
    }

    private final class Inbox implements MatchListener {
        final byte[] bytes = new byte[INBOX_BYTES];

        @Override
        public void onEvent(MatchEvent event) {
            if (event.failure() != null) {
                srpc.errors++;
                return;
            }
            srpc.received++;
            SrpcService service = SrpcService.withId(event.matchBits());
            boolean answerable = !closed && event.length() == SrpcMessage.SIZE && event.sourcePid() != -1;
            ServerRpc rpc = answerable && service != null && service.portal() == portal ? idleRpc() : null;
            if (rpc == null) {
                srpc.dropped++;
            } else {
                rpc.serve(requireNonNull(service), event, bytes);
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            if (!closed) {
                entry.attach(this);
            }
        }
    }
}
