package io.jlnet.internal.ops.selftest.srpc;

import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Makes one RPC at a time to one service of one peer, and allocates nothing unless it fails. */
public final class ClientRpc {
    /** Called when request, reply and bulk have all ended. Without a failure, the reply can be read. */
    public interface Listener {
        void onEnd(@Nullable LnetException failure);
    }

    private static final MatchOption[] AS_SINK = {MatchOption.PUT};
    private static final MatchOption[] AS_SOURCE = {MatchOption.GET};

    public final SrpcMessage request = new SrpcMessage();
    public final SrpcMessage reply = new SrpcMessage();
    public final Nid peer;

    private final Srpc srpc;
    private final SrpcService service;
    private final Listener listener;
    private final Transfer transfer;
    private final MatchEntry replyEntry;
    private final MatchEntry bulkEntry;
    private final Alarm deadline;
    private final Events events = new Events();
    private Duration timeout;
    private int bulkLength;
    private int partsUnderWay;
    private boolean withdrawn;
    private boolean unanswered;
    private @Nullable LnetException failure;

    public ClientRpc(Srpc srpc, SrpcService service, Nid peer, int pid, Listener listener) {
        this.srpc = srpc;
        this.service = service;
        this.peer = peer;
        this.listener = listener;
        transfer = srpc.node
                .newTransfer()
                .to(peer, pid)
                .preferFrom(srpc.sourceFor(peer))
                .portal(service.portal())
                .matchBits(service.id)
                .acknowledged(false)
                .buffer(srpc.bufferOf(request));
        replyEntry = singleUse(pid).options(AS_SINK).buffer(srpc.bufferOf(reply));
        bulkEntry = singleUse(pid);
        deadline = srpc.node.loop().newAlarm(this::expire);
        timeout = srpc.timeout;
        transfer.timeout(timeout);
    }

    private MatchEntry singleUse(int pid) {
        return srpc.node
                .newMatchEntry()
                .portal(SrpcService.REPLY_PORTAL)
                .from(peer, pid)
                .threshold(1);
    }

    /** Pins the path of requests, as {@link Transfer#from} does. The wildcard leaves them to the peer's net. */
    public void setSource(Nid source) {
        if (source != Nid.ANY) {
            transfer.from(source);
        }
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
        transfer.timeout(timeout);
    }

    /** Sends the request, and opens a buffer for the server to fill or to fetch. */
    public void call(Buffer bulk, int length, boolean asSink) {
        long id = srpc.newId();
        request.bytes.putLong(SrpcLayout.BULK_ID, id);
        bulkLength = length;
        bulkEntry.matchBits(id).options(asSink ? AS_SINK : AS_SOURCE).buffer(bulk, 0, length);
        bulkEntry.attach(events);
        partsUnderWay++;
        call();
    }

    /** Sends the request. The listener is called once, and never within this call. */
    public void call() {
        long id = srpc.newId();
        request.bytes.putLong(SrpcLayout.REPLY_ID, id);
        failure = null;
        withdrawn = false;
        unanswered = true;
        replyEntry.matchBits(id).attach(events);
        partsUnderWay++;
        // Expires just after the transfer's time-out, whose error can say what delayed the request.
        deadline.set(timeout.toNanos() + 1);
        if (transfer.put(events)) {
            partsUnderWay++;
            srpc.sent++;
        } else {
            fail(Reason.QUEUE_FULL, "the node has too many transfers under way");
        }
    }

    /** Fails the RPC that is under way, if there is one. */
    public void abort() {
        if (partsUnderWay > 0) {
            fail(Reason.CANCELLED, "the test was stopped");
        }
    }

    /** Returns whether the RPC ended without a reply, so that the server may still be working on it. */
    public boolean isUnanswered() {
        return unanswered;
    }

    private void expire() {
        srpc.expired++;
        fail(Reason.TIMED_OUT, "no answer within " + timeout.toMillis() + " ms");
    }

    private void fail(Reason reason, String message) {
        fail(new LnetException(reason, Stage.RESPONSE, peer, message));
    }

    private void fail(LnetException why) {
        if (failure == null) {
            failure = why;
        }
        withdraw();
    }

    private void withdraw() {
        withdrawn = true;
        transfer.cancel();
        replyEntry.unlink();
        bulkEntry.unlink();
    }

    private void onLnetFailure(LnetException why) {
        if (!withdrawn) {
            srpc.errors++;
            fail(why);
        }
    }

    private void onReply(long length) {
        unanswered = false;
        if (length != SrpcMessage.SIZE || !reply.recognize(service.replyType)) {
            fail(Reason.PROTOCOL_ERROR, "the answer is not a selftest reply of the right type");
        } else if (reply.status() != SrpcStatus.OK) {
            withdraw();
        }
    }

    private void onPartEnd() {
        if (--partsUnderWay == 0) {
            deadline.cancel();
            listener.onEnd(failure);
        }
    }

    private final class Events implements TransferListener, MatchListener {
        @Override
        public void onSuccess(Transfer sent, long length) {}

        @Override
        public void onFailure(Transfer sent, LnetException why) {
            onLnetFailure(why);
        }

        @Override
        public void onRelease(Transfer sent) {
            onPartEnd();
        }

        @Override
        public void onEvent(MatchEvent event) {
            LnetException why = event.failure();
            if (why != null) {
                onLnetFailure(why);
                return;
            }
            srpc.recordNet(event.target().net());
            if (event.entry() == replyEntry) {
                onReply(event.length());
            } else if (event.length() != bulkLength) {
                fail(Reason.SHORT_REPLY, "the peer moved " + event.length() + " of " + bulkLength + " bytes");
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            onPartEnd();
        }
    }
}
