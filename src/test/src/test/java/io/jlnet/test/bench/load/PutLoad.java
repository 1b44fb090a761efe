package io.jlnet.test.bench.load;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;

/** Acknowledged PUTs, at the LNet level. */
final class PutLoad implements Load.Transport {
    static final int PORTAL = 9;

    @Override
    public void serve(Load load) throws LnetException {
        acceptPuts(load.startNode(load.server()), load.size());
    }

    static void acceptPuts(Node node, int size) throws LnetException {
        node.newMatchEntry()
                .portal(PORTAL)
                .buffer(node.buffers().allocate(size))
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
    }

    @Override
    public void send(Load load, Meter meter) throws LnetException {
        Node node = load.startNode(load.client());
        Buffer source = node.buffers().allocate(load.size());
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
                transfer.put(this);
            }
        };
        for (int i = 0; i < load.depth(); i++) {
            node.newTransfer()
                    .to(Nid.parse(load.server()))
                    .portal(PORTAL)
                    .buffer(source)
                    .put(again);
        }
    }
}
