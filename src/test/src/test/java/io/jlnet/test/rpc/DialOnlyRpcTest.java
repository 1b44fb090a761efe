package io.jlnet.test.rpc;

import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An unprivileged client cannot be dialled, so after a loss the server must wait for it to come back. */
class DialOnlyRpcTest extends InMemoryVerbsRpcTest {
    @Override
    FakeHost clientHost(FakeFabric on, int address) {
        return on.unprivilegedHost(address);
    }

    /** The client also stands still for a while, so the server's retry surely comes first. */
    @Override
    void breakConnections() {
        clientNode.loop().execute(() -> {
            CompletableFuture<Void> pause = new CompletableFuture<>();
            pause.completeOnTimeout(null, 200, TimeUnit.MILLISECONDS).join();
        });
        super.breakConnections();
    }
}
