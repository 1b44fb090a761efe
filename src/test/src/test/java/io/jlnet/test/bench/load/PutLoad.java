package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Acknowledged PUTs, at the LNet level. In the mode "file" their source is one; "+eth1" adds that rail; "pool" cycles through many buffers at each end. */
final class PutLoad implements Load.Transport {
    static final int PORTAL = 9;
    /** Of 1 MiB, nearly all are in large slabs, which the pool makes only past 4 MiB and up to half its limit. */
    private static final int POOLED = 64;

    @Override
    public void serve(Load load) throws LnetException {
        Node node = start(load, load.server());
        for (int i = 0; i < (load.mode().equals("pool") ? POOLED : 1); i++) {
            acceptPuts(node, load.size(), i);
        }
    }

    static void acceptPuts(Node node, int size) throws LnetException {
        acceptPuts(node, size, 0);
    }

    private static void acceptPuts(Node node, int size, long matchBits) throws LnetException {
        node.newMatchEntry()
                .portal(PORTAL)
                .matchBits(matchBits)
                .buffer(node.buffers().allocate(size))
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws Exception {
        Node node = start(load, load.client());
        if (load.mode().equals("pool")) {
            return cyclingSender(node, load, meter);
        }
        Buffer source = load.mode().equals("file")
                ? node.buffers().file(load.cachedFile(), 0, load.size())
                : node.buffers().allocate(load.size());
        return sender(node, source, load, meter);
    }

    private static Load.Sender cyclingSender(Node node, Load load, Meter meter) throws LnetException {
        Buffer[] sources = new Buffer[POOLED];
        for (int i = 0; i < POOLED; i++) {
            sources[i] = node.buffers().allocate(load.size());
        }
        int[] next = {0};
        return sender(node, sources[0], load, meter, transfer -> {
            transfer.buffer(sources[next[0]]).matchBits(next[0]);
            next[0] = (next[0] + 1) % POOLED;
        });
    }

    private static Node start(Load load, String address) throws LnetException {
        NodeBuilder builder = load.builder(address);
        if (load.mode().startsWith("+")) {
            builder.net(NetConfig.of(load.nid(address).net(), load.mode().substring(1)));
        }
        return load.settings().applyTo(builder).start();
    }

    static Load.Sender sender(Node node, Buffer source, Load load, Meter meter) {
        return sender(node, source, load, meter, transfer -> {});
    }

    private static Load.Sender sender(
            Node node, Buffer source, Load load, Meter meter, Consumer<Transfer> beforeReuse) {
        TransferListener again = new TransferListener() {
            @Override
            public void onSuccess(Transfer transfer, long length) {
                meter.onReply();
            }

            @Override
            public void onFailure(Transfer transfer, LnetException failure) {
                Meter.abort(failure);
            }

            @Override
            public void onRelease(Transfer transfer) {
                if (meter.again()) {
                    beforeReuse.accept(transfer);
                    transfer.put(this);
                }
            }
        };
        List<Transfer> transfers = IntStream.range(0, load.depth())
                .mapToObj(i -> node.newTransfer()
                        .to(load.nid(load.server()))
                        .portal(PORTAL)
                        .buffer(source))
                .toList();
        return (work, millis) -> {
            node.loop().execute(() -> transfers.forEach(transfer -> transfer.put(again)));
            meter.await(load.depth());
        };
    }
}
