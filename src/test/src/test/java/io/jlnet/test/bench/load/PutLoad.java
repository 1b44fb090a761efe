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
import java.util.stream.IntStream;

/** Acknowledged PUTs, at the LNet level. In the mode "file" their source is one; "+eth1" adds that rail. */
final class PutLoad implements Load.Transport {
    static final int PORTAL = 9;

    @Override
    public void serve(Load load) throws LnetException {
        acceptPuts(start(load, load.server()), load.size());
    }

    static void acceptPuts(Node node, int size) throws LnetException {
        node.newMatchEntry()
                .portal(PORTAL)
                .buffer(node.buffers().allocate(size))
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws Exception {
        Node node = start(load, load.client());
        Buffer source = load.mode().equals("file")
                ? node.buffers().file(load.cachedFile(), 0, load.size())
                : node.buffers().allocate(load.size());
        return sender(node, source, load, meter);
    }

    private static Node start(Load load, String address) throws LnetException {
        NodeBuilder builder = load.builder(address);
        if (load.mode().startsWith("+")) {
            builder.net(NetConfig.of(load.nid(address).net(), load.mode().substring(1)));
        }
        return load.settings().applyTo(builder).start();
    }

    static Load.Sender sender(Node node, Buffer source, Load load, Meter meter) {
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
