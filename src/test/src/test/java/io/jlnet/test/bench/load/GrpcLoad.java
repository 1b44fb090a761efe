package io.jlnet.test.bench.load;

import io.jlnet.lnet.Node;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * gRPC, by way of {@code GrpcCalls} in the module src/test/grpc, which this one is not compiled against. The mode is
 * "jlnet" or "epoll" for one event loop and direct executors, or "defaults"; the work is "stream", "blocking" or "future".
 */
final class GrpcLoad implements Load.Transport {
    @Override
    public void serve(Load load) throws Exception {
        open("serve", load, load.server());
    }

    @Override
    @SuppressWarnings("unchecked")
    public Load.Sender connect(Load load, Meter meter) throws Exception {
        var calls = (Map<String, Consumer<Runnable>>) open("connect", load, load.client());
        return (work, millis) -> {
            Consumer<Runnable> call = calls.get(work);
            Semaphore room = new Semaphore(load.depth());
            Runnable done = () -> {
                meter.onReply();
                room.release();
            };
            if (work.equals("future")) {
                FutureLoad.sender(load, meter, call).run(work, millis);
                return;
            }
            while (meter.isOpen()) {
                room.acquire();
                call.accept(done);
            }
            room.acquire(load.depth());
        };
    }

    private static Object open(String method, Load load, String address) throws Exception {
        return Class.forName("io.jlnet.test.grpc.GrpcCalls")
                .getMethod(method, String.class, Node.class, InetSocketAddress.class, int.class)
                .invoke(
                        null,
                        load.mode(),
                        load.mode().equals("jlnet") ? load.startNode(address) : null,
                        new InetSocketAddress(load.server(), load.port() + 1),
                        load.size());
    }
}
