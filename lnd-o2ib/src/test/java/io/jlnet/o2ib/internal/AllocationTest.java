package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.script.Rig;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In steady state, neither node's loop allocates for a transfer. */
class AllocationTest {
    private static final int WARM_UP = 2000;
    private static final int MEASURED = 4000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Counts events on one thread, and what that thread allocates during the measured ones. */
    private static final class Meter {
        final CompletableFuture<Long> bytes = new CompletableFuture<>();
        private int events;
        private long before;

        boolean count() {
            long now = THREADS.getCurrentThreadAllocatedBytes();
            if (++events == WARM_UP) {
                before = now;
            }
            return events < WARM_UP + MEASURED || !bytes.complete(now - before);
        }
    }

    private static Node start(FakeFabric fabric, Nid nid) throws LnetException {
        DriverProvider driver = new O2ibDriverProvider(fabric.host((int) nid.toLong()));
        Node node = NodeFactory.start(new NodeSettings(new ImaginaryHost(), List.of(driver), DriverSettings.DEFAULTS));
        node.addNet(NetConfig.of(nid));
        return node;
    }

    @ParameterizedTest
    @CsvSource({"true, 64", "true, 8192", "false, 64", "false, 8192"})
    void aTransferAllocatesNothing(boolean put, int length) throws Exception {
        FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
        Meter sending = new Meter();
        Meter serving = new Meter();
        try (Node client = start(fabric, Rig.NID);
                Node server = start(fabric, Rig.PEER)) {
            server.newMatchEntry()
                    .portal(9)
                    .buffer(server.buffers().allocate(length))
                    .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                    .attach(event -> serving.count());
            TransferListener again = new TransferListener() {
                @Override
                public void onSuccess(Transfer transfer, long moved) {}

                @Override
                public void onFailure(Transfer transfer, LnetException failure) {
                    sending.bytes.completeExceptionally(failure);
                }

                @Override
                public void onRelease(Transfer transfer) {
                    if (sending.count() && !(put ? transfer.put(this) : transfer.get(this))) {
                        sending.bytes.cancel(false);
                    }
                }
            };
            Transfer transfer = client.newTransfer()
                    .to(Rig.PEER)
                    .portal(9)
                    .exactLength(true)
                    .buffer(client.buffers().allocate(length));
            assertThat(put ? transfer.put(again) : transfer.get(again)).isTrue();
            // The smallest object has 16 bytes, so this allows for the JVM's own few and for no more.
            assertThat(sending.bytes.get(60, TimeUnit.SECONDS)).isLessThan(2 * MEASURED);
            assertThat(serving.bytes.get(60, TimeUnit.SECONDS)).isLessThan(2 * MEASURED);
        }
    }
}
