package io.jlnet.test.bench;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Measures acknowledged 1 MiB PUTs: {@code serve NID}, and {@code send NID PEER SECONDS}, which prints MiB/s. */
public final class PutRate implements TransferListener {
    private static final int PORTAL = 9;
    private static final int DEPTH = 8;
    private static final Duration WARM_UP = Duration.ofSeconds(5);

    private final AtomicLong bytes = new AtomicLong();
    private final AtomicReference<LnetException> failure = new AtomicReference<>();

    private PutRate() {}

    public static void main(String[] args) throws Exception {
        try (Node node = new NodeBuilder().net(NetConfig.of(Nid.parse(args[1]))).start()) {
            if (args[0].equals("serve")) {
                node.newMatchEntry()
                        .portal(PORTAL)
                        .buffer(node.buffers().allocate(Node.MTU))
                        .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                        .attach(event -> {});
                System.out.println("ready");
                Thread.sleep(TimeUnit.HOURS.toMillis(1));
            } else {
                System.out.printf(
                        Locale.ROOT,
                        "%.1f%n",
                        new PutRate().measure(node, Nid.parse(args[2]), Long.parseLong(args[3])));
            }
        }
    }

    private double measure(Node node, Nid peer, long seconds) throws LnetException, InterruptedException {
        Buffer source = node.buffers().allocate(Node.MTU);
        for (int i = 0; i < DEPTH; i++) {
            node.newTransfer().to(peer).portal(PORTAL).buffer(source).put(this);
        }
        Thread.sleep(WARM_UP.toMillis());
        long bytesBefore = bytes.get();
        long start = System.nanoTime();
        TimeUnit.SECONDS.sleep(seconds);
        double rate = (bytes.get() - bytesBefore) * 1e9 / Node.MTU / (System.nanoTime() - start);
        if (failure.get() != null) {
            throw failure.get();
        }
        return rate;
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        bytes.addAndGet(length);
    }

    @Override
    public void onFailure(Transfer transfer, LnetException why) {
        failure.compareAndSet(null, why);
    }

    @Override
    public void onRelease(Transfer transfer) {
        if (failure.get() == null) {
            transfer.put(this);
        }
    }
}
