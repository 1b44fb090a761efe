package io.jlnet.internal.ops.doctor;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Sends data from an o2ib interface to itself: a real connection, sends and an RDMA write, through the device. */
public final class LoopbackTransfer {
    public static final Duration TIMEOUT = Duration.ofSeconds(20);

    private static final int BYTES = 64 << 10;
    private static final MatchListener IGNORE_EVENTS = event -> {};

    private LoopbackTransfer() {}

    /** Returns an interface's {@link LoopbackCheck} fact; empty if it cannot dial itself. Not for the loop. */
    public static String test(ManagedNode node, String name) throws InterruptedException {
        for (InterfaceStatus local : node.interfaces()) {
            Nid own = local.settings().nid();
            boolean testable = own.net().isRdma() && local.up() && local.dialOnlyReason() == null;
            if (testable && local.settings().interfaceName().equals(name)) {
                return test(node, own);
            }
        }
        return "";
    }

    private static String test(ManagedNode node, Nid own) throws InterruptedException {
        try (TemporaryPeers temporaryPeers = new TemporaryPeers(node)) {
            temporaryPeers.add(own);
            String fault = transfer(node, own);
            return fault == null ? LoopbackCheck.OK : LoopbackCheck.FAILED + fault;
        } catch (LnetException e) {
            return LoopbackCheck.SKIPPED + e.getMessage();
        }
    }

    /** Returns the device's failure, or null. Throws for other causes, such as a shortage of memory. */
    private static @Nullable String transfer(Node node, Nid own) throws LnetException, InterruptedException {
        byte[] data = new byte[BYTES];
        ThreadLocalRandom.current().nextBytes(data);
        // Random match bits, as selftest uses on this portal, so that no other entry matches.
        long bits = ThreadLocalRandom.current().nextLong();
        MatchEntry entry = node.newMatchEntry();
        try (Buffer source = node.buffers().allocate(BYTES);
                Buffer sink = node.buffers().allocate(BYTES)) {
            source.bytes().put(data);
            entry.portal(SrpcService.REPLY_PORTAL)
                    .matchBits(bits)
                    .from(own)
                    .options(MatchOption.PUT)
                    .buffer(sink)
                    .attach(IGNORE_EVENTS);
            node.newTransfer()
                    .to(own)
                    .from(own)
                    .portal(SrpcService.REPLY_PORTAL)
                    .matchBits(bits)
                    .buffer(source)
                    .timeout(TIMEOUT)
                    .put()
                    .get();
            int wrong = sink.bytes().mismatch(ByteBuffer.wrap(data));
            return wrong < 0 ? null : "wrong data arrived, first at offset " + wrong;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof LnetException failure && isShortage(failure)) {
                throw failure;
            }
            return String.valueOf(requireNonNull(e.getCause()).getMessage());
        } finally {
            entry.unlink();
        }
    }

    private static boolean isShortage(LnetException failure) {
        return Set.of(Reason.SHUT_DOWN, Reason.QUEUE_FULL, Reason.OUT_OF_MEMORY).contains(failure.reason())
                || PeerCause.REJECTED_NO_RESOURCES.matches(failure.diagnosis());
    }
}
