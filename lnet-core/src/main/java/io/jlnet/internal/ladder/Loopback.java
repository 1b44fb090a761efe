package io.jlnet.internal.ladder;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.diagnosis.PeerCause;
import io.jlnet.internal.selftest.wire.Service;
import io.jlnet.internal.status.InterfaceStatus;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Net;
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
public final class Loopback {
    private static final int BYTES = 64 << 10;
    private static final MatchListener UNHEARD = event -> {};

    private Loopback() {}

    /** Returns whether an interface can dial itself through its device. */
    public static boolean isTestable(InterfaceStatus local) {
        return local.settings().nid().net().type() == Net.O2IB.type() && local.up() && local.dialOnlyReason() == null;
    }

    /** Returns what is wrong, or null. Off the loop. */
    public static @Nullable Finding test(ManagedNode node, InterfaceStatus local, Duration timeout)
            throws InterruptedException {
        Nid own = local.settings().nid();
        String seen;
        try (Visit visit = new Visit(node)) {
            visit.add(own);
            seen = transfer(node, own, timeout);
        } catch (LnetException e) {
            return Finding.of(e);
        }
        return seen == null
                ? null
                : PeerCause.LOOPBACK_FAILED.broken(
                        local.settings().interfaceName() + " comes up, but cannot send to itself through "
                                + local.driverTunables().get("device"),
                        "a PUT of " + BYTES + " bytes to its own address " + seen + "; no peer and no switch took part",
                        "after an upgrade of OFED, rdma-core or the firmware, reload the drivers or reboot so that"
                                + " all three match, and restart the node; the kernel's log may name the fault");
    }

    /** Returns what went wrong in the device, or null. Throws for what is not its fault. */
    private static @Nullable String transfer(Node node, Nid own, Duration timeout)
            throws LnetException, InterruptedException {
        byte[] data = new byte[BYTES];
        ThreadLocalRandom.current().nextBytes(data);
        // As selftest does on this portal, so that it meets nobody's entries.
        long bits = ThreadLocalRandom.current().nextLong();
        MatchEntry entry = node.newMatchEntry();
        try (Buffer source = node.buffers().allocate(BYTES);
                Buffer sink = node.buffers().allocate(BYTES)) {
            source.bytes().put(data);
            entry.portal(Service.REPLY_PORTAL)
                    .matchBits(bits)
                    .from(own)
                    .options(MatchOption.PUT)
                    .buffer(sink)
                    .attach(UNHEARD);
            node.newTransfer()
                    .to(own)
                    .from(own)
                    .portal(Service.REPLY_PORTAL)
                    .matchBits(bits)
                    .buffer(source)
                    .timeout(timeout)
                    .put()
                    .get();
            int wrong = sink.bytes().mismatch(ByteBuffer.wrap(data));
            return wrong < 0 ? null : "brought wrong data, first at offset " + wrong;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof LnetException failure
                    && Set.of(Reason.SHUT_DOWN, Reason.QUEUE_FULL, Reason.OUT_OF_MEMORY)
                            .contains(failure.reason())) {
                throw failure;
            }
            return "failed: " + requireNonNull(e.getCause()).getMessage();
        } finally {
            entry.unlink();
        }
    }
}
