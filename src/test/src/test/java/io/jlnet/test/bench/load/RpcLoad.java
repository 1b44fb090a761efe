package io.jlnet.test.bench.load;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Calls: a small one carries its bytes in its body, and a large one has the server pull them. */
final class RpcLoad implements Load.Transport {
    private static final String SERVICE = "bench";
    private static final int SMALL = 1;
    private static final int BULK = 2;

    @Override
    public void serve(Load load) throws LnetException {
        Node node = load.startNode(load.server());
        Buffer sink = node.buffers().allocate(load.size());
        Rpc.serve(
                node,
                Service.named(SERVICE)
                        .withInline(SMALL, (request, reply) -> {})
                        .with(BULK, request -> {
                            var unused = request.pull(0, sink).thenRun(request::reply);
                        })
                        .withExecutor(Runnable::run));
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws LnetException {
        Node node = load.startNode(load.client());
        RpcClient client = Rpc.client(node);
        Buffer source = node.buffers().allocate(load.size());
        CallListener again = new CallListener() {
            @Override
            public void onReply(Call call, ByteBuffer body) {
                meter.onReply();
            }

            @Override
            public void onFailure(Call call, LnetException failure) {
                Meter.abort(failure);
            }

            @Override
            public void onRelease(Call call) {
                if (meter.again()) {
                    call.send(this);
                }
            }
        };
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < load.depth(); i++) {
            Call call = client.newCall(load.nid(load.server()), SERVICE);
            calls.add(
                    load.size() > Rpc.MAX_BODY
                            ? call.operation(BULK).source(source)
                            : call.operation(SMALL).body(source.bytes()));
        }
        return (work, millis) -> {
            node.loop().execute(() -> calls.forEach(call -> call.send(again)));
            meter.await(load.depth());
        };
    }
}
