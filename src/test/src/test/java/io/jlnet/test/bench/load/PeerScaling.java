package io.jlnet.test.bench.load;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * What one message costs a node that has many connected peers: the time that its loop works for each PUT and ACK. One
 * thread drives all the nodes. The depth is the number of peers.
 */
final class PeerScaling implements Load.Transport, TransferListener {
    static final int SIZE = 64;
    private static final int FIRST_PUTS = 10;

    private record Peer(Node node, Transfer put) {}

    private Node server;
    private boolean released;

    @Override
    public Load.Sender connect(Load load, Meter meter) throws IOException {
        List<LongSupplier> one = new PeerScaling().open(load, "127.77.255.1", 1, "127.78.");
        List<LongSupplier> many = open(load, "127.77.255.2", load.depth(), "127.79.");
        Map<String, List<LongSupplier>> cases = Map.of(
                "one",
                one,
                "idle",
                many.subList(0, 1),
                "active",
                many,
                "bare-one",
                BareEcho.connect(1),
                "bare-many",
                BareEcho.connect(load.depth()));
        return (work, millis) -> meter.put("work_us", cost(cases.get(work), meter));
    }

    private static Node start(Load load, String address) throws LnetException {
        return load.settings()
                .applyTo(load.builder(address).tune(net -> net.withConnsPerPeer(1)))
                .progress(Progress.CALLER)
                .start();
    }

    /** Returns one exchange for each peer, which gives the nanoseconds that the server worked for it. */
    private List<LongSupplier> open(Load load, String address, int count, String prefix) throws LnetException {
        server = start(load, address);
        PutLoad.acceptPuts(server, SIZE);
        List<LongSupplier> peers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Node node = start(load, prefix + i / 250 + "." + (1 + i % 250));
            Buffer source = node.buffers().wrap(ByteBuffer.allocate(SIZE));
            Peer peer = new Peer(
                    node,
                    node.newTransfer()
                            .to(server.nids().get(0))
                            .portal(PutLoad.PORTAL)
                            .buffer(source));
            for (int put = 0; put < FIRST_PUTS; put++) {
                exchange(peer);
            }
            peers.add(() -> exchange(peer));
        }
        return peers;
    }

    /** Lets the peers send in turn, and returns the server's microseconds for each message. */
    private static double cost(List<LongSupplier> peers, Meter meter) {
        long worked = 0;
        long count = 0;
        for (; meter.isOpen(); count++) {
            meter.onReply();
            worked += peers.get((int) (count % peers.size())).getAsLong();
        }
        return worked / 1e3 / count;
    }

    private long exchange(Peer peer) {
        long worked = 0;
        released = false;
        peer.put.put(this);
        while (!released) {
            peer.node.loop().poll(Duration.ZERO);
            long start = System.nanoTime();
            worked += server.loop().poll(Duration.ZERO) ? System.nanoTime() - start : 0;
        }
        return worked;
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {}

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        Meter.abort(failure);
    }

    @Override
    public void onRelease(Transfer transfer) {
        released = true;
    }
}
