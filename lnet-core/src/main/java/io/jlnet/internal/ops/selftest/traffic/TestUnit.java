package io.jlnet.internal.ops.selftest.traffic;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.data.Sink;
import io.jlnet.internal.ops.selftest.srpc.ClientRpc;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends test RPCs to one server, one after the other, and checks what comes back. */
final class TestUnit implements ClientRpc.Listener, Payloads.Borrower {
    /** An RPC can fail at once, and repeating it at once would leave the loop no time for anything else. */
    private static final long PAUSE_AFTER_FAILURE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final TestClient client;
    private final Workload workload;
    private final ClientRpc rpc;
    private final Alarm pause;
    private int loopsLeft;
    private boolean stopOnError;
    private boolean aborted;
    private boolean waitingForSink;
    private int sequence;
    private long startedAt;
    private @Nullable Sink sink;

    TestUnit(TestClient client, Destination server) {
        this.client = client;
        workload = client.workload;
        SrpcService service = workload.kind().service;
        rpc = new ClientRpc(client.srpc, service, server.nid(), server.pid(), this);
        rpc.setSource(server.source());
        pause = client.srpc.node.loop().newAlarm(this::next);
        ByteBuffer request = rpc.request.begin(service.requestType, client.features);
        if (service == SrpcService.PING) {
            // The time of day, which follows, is of no use to a server.
            request.putInt(SrpcLayout.PING_MAGIC, SrpcMessage.PING_MAGIC);
        } else {
            request.putInt(SrpcLayout.BRW_OPERATION, workload.kind().bulkCode)
                    .putInt(SrpcLayout.BRW_LENGTH, workload.size())
                    .putInt(SrpcLayout.BRW_CHECK, workload.check().code);
        }
    }

    void run(int loops, boolean untilError) {
        loopsLeft = loops;
        stopOnError = untilError;
        aborted = false;
        next();
    }

    void stop() {
        loopsLeft = 0;
        if (waitingForSink && client.payloads.withdraw(this)) {
            waitingForSink = false;
            client.onUnitEnd();
        }
    }

    void abort() {
        aborted = true;
        rpc.abort();
    }

    private void next() {
        if (loopsLeft == 0) {
            client.onUnitEnd();
            return;
        }
        if (loopsLeft > 0) {
            loopsLeft--;
        }
        if (workload.kind() == Kind.PING) {
            rpc.request.bytes.putInt(SrpcLayout.PING_SEQUENCE, ++sequence);
            startedAt = client.observer.onStart();
            rpc.call();
        } else if (workload.kind() == Kind.WRITE) {
            call(client.payloads.source);
        } else if (workload.check() == Check.NONE) {
            call(client.payloads.uncheckedSink);
        } else {
            waitingForSink = true;
            client.payloads.borrow(this);
        }
    }

    @Override
    public int sinkBytes() {
        return workload.size();
    }

    @Override
    public void onSink(Sink lent) {
        waitingForSink = false;
        sink = lent;
        lent.poison(workload.size(), workload.check());
        call(lent.buffer);
    }

    private void call(Buffer bulk) {
        startedAt = client.observer.onStart();
        rpc.call(bulk, workload.size(), workload.kind() == Kind.READ);
    }

    @Override
    public void onEnd(@Nullable LnetException lost) {
        LnetException failure = lost != null || aborted ? lost : faultOfReply();
        Sink used = sink;
        if (used != null) {
            sink = null;
            client.payloads.giveBack(used);
        }
        if (rpc.isUnanswered()) {
            client.observer.onUnanswered(rpc.peer);
        }
        if (aborted) {
            client.onUnitEnd();
        } else if (failure == null) {
            client.observer.onSuccess(startedAt);
            next();
        } else {
            client.observer.onFailure(rpc.peer, failure);
            if (stopOnError || loopsLeft == 0) {
                client.onUnitEnd();
            } else {
                pause.set(PAUSE_AFTER_FAILURE_NANOS);
            }
        }
    }

    private @Nullable LnetException faultOfReply() {
        ByteBuffer reply = rpc.reply.bytes;
        int status = rpc.reply.status();
        if (status == SrpcStatus.EBADMSG) {
            return fault(Reason.BAD_CHECKSUM, "the server received wrong data");
        }
        if (status != SrpcStatus.OK) {
            return fault(Reason.REMOTE_ERROR, "the server answered with errno " + status);
        }
        if (workload.kind() == Kind.PING
                && (reply.getInt(SrpcLayout.PING_REPLY_MAGIC) != SrpcMessage.PING_MAGIC
                        || reply.getInt(SrpcLayout.PING_REPLY_SEQUENCE) != sequence)) {
            return fault(Reason.PROTOCOL_ERROR, "the answer to a ping has the wrong magic or sequence number");
        }
        int wrong = sink == null ? -1 : sink.firstWrong(workload.size(), workload.check(), reply.order());
        return wrong < 0 ? null : fault(Reason.BAD_CHECKSUM, "wrong data arrived, first at offset " + wrong);
    }

    private LnetException fault(Reason reason, String message) {
        return new LnetException(reason, Stage.RESPONSE, rpc.peer, message);
    }
}
