package io.jlnet.test.bench.load;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxUtils;
import org.openucx.jucx.ucp.UcpConnectionRequest;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpListenerParams;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpRequest;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/** JUCX at its best: tagged messages by raw address, receives posted ahead, and a worker that always spins. */
final class JucxLoad implements Load.Transport {
    private static final int REPLY = 8;

    private final UcpWorker worker =
            new UcpContext(new UcpParams().requestTagFeature()).newWorker(new UcpWorkerParams());
    private final List<ByteBuffer> keptAlive = new ArrayList<>();
    private volatile boolean beginning;
    private int arrived;

    @Override
    public void serve(Load load) {
        AtomicReference<UcpConnectionRequest> request = new AtomicReference<>();
        worker.newListener(new UcpListenerParams()
                .setSockAddr(new InetSocketAddress(load.server(), load.port()))
                .setConnectionHandler(request::set));
        inBackground(() -> {
            while (request.get() == null) {
                worker.progress();
            }
            UcpEndpoint client = worker.newEndpoint(new UcpEndpointParams().setConnectionRequest(request.get()));
            return answer(client, load.size(), REPLY, load.depth(), () -> true);
        });
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) {
        UcpEndpoint server = worker.newEndpoint(
                new UcpEndpointParams().setSocketAddress(new InetSocketAddress(load.server(), load.port())));
        inBackground(() -> answer(server, REPLY, load.size(), load.depth(), () -> {
            meter.onReply();
            return meter.again();
        }));
        return (work, millis) -> {
            beginning = true;
            meter.await(load.depth());
        };
    }

    /** Sends one message for each that comes, if {@code onMessage} agrees, until the process ends. */
    private Void answer(UcpEndpoint peer, int inSize, int outSize, int depth, BooleanSupplier onMessage)
            throws Exception {
        long in = allocate(inSize);
        long out = allocate(outSize);
        UcxCallback received = new UcxCallback() {
            @Override
            public void onSuccess(UcpRequest request) {
                arrived++;
            }
        };
        for (int i = 0; i < depth; i++) {
            worker.recvTaggedNonBlocking(in, inSize, 0, 0, received);
        }
        while (!Thread.interrupted()) {
            if (beginning) {
                beginning = false;
                for (int i = 0; i < depth; i++) {
                    peer.sendTaggedNonBlocking(out, outSize, 0, null);
                }
            }
            worker.progress();
            for (; arrived > 0; arrived--) {
                if (onMessage.getAsBoolean()) {
                    peer.sendTaggedNonBlocking(out, outSize, 0, null);
                }
                worker.recvTaggedNonBlocking(in, inSize, 0, 0, received);
            }
        }
        return null;
    }

    private long allocate(int size) {
        keptAlive.add(ByteBuffer.allocateDirect(size));
        return UcxUtils.getAddress(keptAlive.get(keptAlive.size() - 1));
    }

    private static void inBackground(Callable<Void> work) {
        new Thread(() -> {
                    try {
                        work.call();
                    } catch (Exception e) {
                        Meter.abort(e);
                    }
                })
                .start();
    }
}
