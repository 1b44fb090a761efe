package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * What one message costs a node that has many connected peers: the time that its loop works for each PUT and ACK. One
 * thread drives all the nodes. {@code PeerScaling PORT PEERS SECONDS}
 */
public final class PeerScaling implements TransferListener {
    static final int SIZE = 64;
    private static final int SLICES = 10;

    private record Peer(Node node, Transfer put) {}

    private final Node server;
    private boolean released;

    private PeerScaling(int port, Nid nid) throws LnetException {
        server = start(nid, port);
        PutLoad.acceptPuts(server, SIZE);
    }

    public static void main(String[] args) throws IOException {
        int port = Integer.parseInt(args[0]);
        int count = Integer.parseInt(args[1]);
        long slice = TimeUnit.SECONDS.toNanos(Long.parseLong(args[2])) / SLICES;
        PeerScaling lonely = new PeerScaling(port, Nid.parse("127.77.255.1"));
        List<LongSupplier> one = lonely.connect(port, 1, "127.78.");
        PeerScaling crowded = new PeerScaling(port, Nid.parse("127.77.255.2"));
        List<LongSupplier> many = crowded.connect(port, count, "127.79.");
        Map<String, List<LongSupplier>> cases = new LinkedHashMap<>();
        cases.put("one_us", one);
        cases.put("many_idle_us", many.subList(0, 1));
        cases.put("many_active_us", many);
        cases.put("bare_one_us", BareEcho.connect(1));
        cases.put("bare_many_us", BareEcho.connect(count));
        Map<String, Double> means = new LinkedHashMap<>();
        // In slices, so that all meet the same JIT and the same neighbours. The first half warms up.
        for (int i = -SLICES; i < SLICES; i++) {
            double weight = i < 0 ? 0 : 1.0 / SLICES;
            cases.forEach((key, peers) -> means.merge(key, weight * cost(peers, slice), Double::sum));
        }
        means.forEach((key, mean) -> System.out.println(key + " " + mean));
        Runtime.getRuntime().halt(0);
    }

    private static Node start(Nid nid, int port) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(nid).withConnsPerPeer(1))
                .acceptPort(port)
                .progress(Progress.CALLER)
                .start();
    }

    /** Returns one exchange for each peer, which gives the nanoseconds that the server worked for it. */
    private List<LongSupplier> connect(int port, int count, String prefix) throws LnetException {
        List<LongSupplier> peers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Node node = start(Nid.parse(prefix + i / 250 + "." + (1 + i % 250)), port);
            Buffer source = node.buffers().wrap(ByteBuffer.allocate(SIZE));
            Peer peer = new Peer(
                    node,
                    node.newTransfer()
                            .to(server.nids().get(0))
                            .portal(PutLoad.PORTAL)
                            .buffer(source));
            for (int put = 0; put < SLICES; put++) {
                exchange(peer);
            }
            peers.add(() -> exchange(peer));
        }
        return peers;
    }

    /** Lets the peers send in turn, and returns the server's microseconds for each message. */
    private static double cost(List<LongSupplier> peers, long nanos) {
        long worked = 0;
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; count++) {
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
