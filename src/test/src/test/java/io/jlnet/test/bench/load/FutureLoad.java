package io.jlnet.test.bench.load;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Calls as most services make them: with futures, and with handlers on the default threads. */
final class FutureLoad implements Load.Transport {
    private static final String SERVICE = "bench";
    private static final int SMALL = 1;
    private static final int BULK = 2;

    @Override
    public void serve(Load load) throws LnetException {
        Node node = load.startNode(load.server());
        Rpc.serve(
                node,
                Service.named(SERVICE)
                        .with(SMALL, request -> request.reply(request.body()))
                        .with(BULK, request -> {
                            try (Buffer sink = node.buffers().allocate((int) request.bulkLength())) {
                                request.pull(0, sink).join();
                                request.reply();
                            }
                        }));
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws LnetException {
        Node node = load.startNode(load.client());
        RpcClient client = Rpc.client(node);
        Nid server = load.nid(load.server());
        Buffer source = node.buffers().allocate(load.size());
        byte[] body = new byte[load.size()];
        return sender(load, meter, done -> {
            Call call = client.newCall(server, SERVICE);
            if (load.size() > Rpc.MAX_BODY) {
                call.operation(BULK).source(source);
            } else {
                call.operation(SMALL).body(ByteBuffer.wrap(body));
            }
            var unused = call.send().whenComplete((reply, failure) -> {
                if (failure != null) {
                    Meter.abort(failure);
                }
                done.run();
            });
        });
    }

    /** @param call starts one call, and runs its argument when the reply has come */
    static Load.Sender sender(Load load, Meter meter, Consumer<Runnable> call) {
        return (work, millis) -> {
            for (int i = 0; i < load.depth(); i++) {
                repeat(call, meter);
            }
            meter.await(load.depth());
        };
    }

    private static void repeat(Consumer<Runnable> call, Meter meter) {
        long sent = System.nanoTime();
        call.accept(() -> {
            meter.onReply(sent);
            if (meter.again()) {
                repeat(call, meter);
            }
        });
    }
}
