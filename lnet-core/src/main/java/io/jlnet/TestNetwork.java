package io.jlnet;

import io.jlnet.internal.driver.inprocess.Fabric;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.time.Duration;

/**
 * A network inside the JVM, for an application's unit tests. Its nodes are real but for their driver: they open no
 * socket and load no native code, whether their NIDs say tcp or o2ib. Faults apply from the next message on.
 * Thread-safe.
 */
public final class TestNetwork {
    private final Fabric fabric;

    /** Makes a network with no faults. The seed fixes the random numbers that {@link #drop} uses. */
    public TestNetwork(long seed) {
        fabric = new Fabric(seed);
    }

    /** Describes a node on this network, with {@link NodeBuilder#detectLeaks} on. Any NID will do. */
    public NodeBuilder node(String nid) {
        return new NodeBuilder(fabric, fabric::providers)
                .net(NetConfig.of(Nid.parse(nid)))
                .detectLeaks();
    }

    /** Silently loses a fraction, 0 to 1, of all messages. */
    public void drop(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("a fraction is 0 to 1, not " + fraction);
        }
        fabric.drop(fraction);
    }

    /** Holds each message back for a time. Messages may then overtake each other, as LNet allows. */
    public void delay(Duration time) {
        fabric.delay(time.isZero() ? 0 : Timeouts.toNanos(time));
    }

    /** Silently loses all messages between two NIDs. A plain NID also stands for the clients on its address. */
    public void partition(Nid first, Nid second) {
        fabric.partition(first, second);
    }

    /** Ends all loss, delay and partitions. */
    public void heal() {
        fabric.heal();
    }
}
