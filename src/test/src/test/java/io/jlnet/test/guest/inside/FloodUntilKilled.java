package io.jlnet.test.guest.inside;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.concurrent.TimeUnit;

/** A node that floods a peer and offers it the {@link Echo} buffer, until it is killed: {@code FloodUntilKilled NID PEER}. */
public final class FloodUntilKilled {
    public static final String READY = "flooding";

    private FloodUntilKilled() {}

    public static void main(String[] arguments) throws Exception {
        Node node = new NodeBuilder().net(NetConfig.of(Nid.parse(arguments[0]))).start();
        Echo.offer(node);
        Flood flood = new Flood();
        flood.start(node, Nid.parse(arguments[1]));
        while (flood.state().equals("starting")) {
            Thread.sleep(50);
        }
        System.out.println(flood.state().equals("flowing") ? READY : flood.state());
        Thread.sleep(TimeUnit.MINUTES.toMillis(2));
    }
}
