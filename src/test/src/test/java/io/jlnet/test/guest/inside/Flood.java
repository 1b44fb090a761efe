package io.jlnet.test.guest.inside;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps large PUTs and GETs going to a peer's {@link Echo} buffer, until one of them fails. */
final class Flood implements TransferListener {
    private static final int TRANSFERS = 8;

    private final Map<Transfer, Buffer> buffers = new HashMap<>();
    private final Set<Transfer> gets = new HashSet<>();
    private final Set<Transfer> failed = ConcurrentHashMap.newKeySet();
    private final Set<Transfer> ended = ConcurrentHashMap.newKeySet();
    private volatile boolean faulty;
    private final AtomicInteger succeeded = new AtomicInteger();
    private final AtomicInteger released = new AtomicInteger();

    void start(Node node, Nid peer) throws LnetException {
        for (int i = 0; i < TRANSFERS; i++) {
            Buffer buffer = node.buffers().allocate(Node.MTU);
            Transfer transfer = node.newTransfer().to(peer).portal(Echo.PORTAL);
            buffers.put(transfer.buffer(buffer).exactLength(true).timeout(Duration.ofMinutes(5)), buffer);
            if (i % 2 == 0) {
                gets.add(transfer);
            }
        }
        buffers.keySet().forEach(this::next);
    }

    private void next(Transfer transfer) {
        if (!(gets.contains(transfer) ? transfer.get(this) : transfer.put(this))) {
            throw new IllegalStateException("the node's queue is full");
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        expect(ended.add(transfer));
        succeeded.incrementAndGet();
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        expect(ended.add(transfer));
        failed.add(transfer);
    }

    @Override
    public void onRelease(Transfer transfer) {
        expect(ended.remove(transfer));
        if (!failed.isEmpty() || !restart(transfer)) {
            buffers.get(transfer).close();
            released.incrementAndGet();
        }
    }

    private void expect(boolean holds) {
        if (!holds) {
            faulty = true;
        }
    }

    /** A transfer whose last packet beat the cut succeeds while the node closes. */
    private boolean restart(Transfer transfer) {
        try {
            next(transfer);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    /** Returns {@code starting}, {@code flowing}, {@code failing} or, when all buffers are back, {@code released}. */
    String state() {
        if (faulty) {
            throw new IllegalStateException("an operation did not have one outcome and then one release");
        }
        if (!failed.isEmpty()) {
            return released.get() == TRANSFERS ? "released" : "failing";
        }
        return succeeded.get() == 0 ? "starting" : "flowing";
    }
}
