package io.jlnet.test.bench.cost;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.test.bench.load.Load;
import io.jlnet.test.bench.load.Meter;

/** Small acknowledged PUTs over the {@link NullProvider}, with one thread for both nodes. */
final class NullVerbsLoad implements Load.Transport, TransferListener {
    private static final int PORTAL = 9;

    private Meter meter;
    private int underWay;

    @Override
    public Load.Sender connect(Load load, Meter meter) throws LnetException {
        this.meter = meter;
        NodePair nodes = new NodePair(1, load.settings()::applyTo);
        nodes.server
                .newMatchEntry()
                .portal(PORTAL)
                .buffer(nodes.server.buffers().allocate(load.size()))
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        Buffer source = nodes.client.buffers().allocate(load.size());
        Nid server = nodes.server.nids().get(0);
        return (work, millis) -> {
            long before = nodes.messages();
            for (; underWay < load.depth(); underWay++) {
                nodes.client
                        .newTransfer()
                        .to(server)
                        .portal(PORTAL)
                        .buffer(source)
                        .put(this);
            }
            while (underWay > 0) {
                nodes.step();
            }
            meter.put("ops", (double) (nodes.messages() - before));
        };
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {}

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        Meter.abort(failure);
    }

    @Override
    public void onRelease(Transfer transfer) {
        if (!meter.isOpen() || !transfer.put(this)) {
            underWay--;
        }
    }
}
