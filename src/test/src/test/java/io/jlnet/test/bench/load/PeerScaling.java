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
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What one message costs a node that has many connected peers: the time that its loop works for each PUT and ACK. One
 * thread drives all the nodes. {@code PeerScaling PORT PEERS SECONDS}
 */
public final class PeerScaling implements TransferListener {
    private static final int SIZE = 64;
    private static final int SLICES = 10;

    private record Peer(Node node, Transfer put) {}

    private final Node server;
    private boolean released;

    private PeerScaling(int port, Nid nid) throws LnetException {
        server = start(nid, port);
        PutLoad.acceptPuts(server, SIZE);
    }

    public static void main(String[] args) throws LnetException {
        int port = Integer.parseInt(args[0]);
        long slice = TimeUnit.SECONDS.toNanos(Long.parseLong(args[2])) / SLICES;
        PeerScaling lonely = new PeerScaling(port, Nid.parse("127.77.255.1"));
        List<Peer> one = lonely.connect(port, 1, "127.78.");
        PeerScaling crowded = new PeerScaling(port, Nid.parse("127.77.255.2"));
        List<Peer> many = crowded.connect(port, Integer.parseInt(args[1]), "127.79.");
        double[] sums = new double[3];
        // In slices, so that all three meet the same JIT and the same neighbours. The first half warms up.
        for (int i = -SLICES; i < SLICES; i++) {
            double[] costs = {
                lonely.cost(one, slice), crowded.cost(many.subList(0, 1), slice), crowded.cost(many, slice)
            };
            for (int k = 0; i >= 0 && k < costs.length; k++) {
                sums[k] += costs[k] / SLICES;
            }
        }
        System.out.println("one_us " + sums[0] + "\nmany_idle_us " + sums[1] + "\nmany_active_us " + sums[2]);
        Runtime.getRuntime().halt(0);
    }

    private static Node start(Nid nid, int port) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(nid).withConnsPerPeer(1))
                .acceptPort(port)
                .progress(Progress.CALLER)
                .start();
    }

    private List<Peer> connect(int port, int count, String prefix) throws LnetException {
        List<Peer> peers = new ArrayList<>();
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
            peers.add(peer);
        }
        return peers;
    }

    /** Lets the peers send in turn, and returns the server's microseconds for each message. */
    private double cost(List<Peer> peers, long nanos) {
        long worked = 0;
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; count++) {
            worked += exchange(peers.get((int) (count % peers.size())));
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
