package io.jlnet.internal.node;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.lnet.Nid;
import java.util.List;

/** Takes the place of a link that cannot be opened before its interface has a carrier, and fails every send. */
record UnopenedLink(Fault why) implements Link {
    @Override
    public void start() {}

    @Override
    public void send(Outbound message) {
        message.failed(why, false);
    }

    @Override
    public boolean withdraw(Outbound message) {
        return false;
    }

    @Override
    public Fault waitReason(Nid peer) {
        return why;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return false;
    }

    @Override
    public List<Listing> connections() {
        return List.of();
    }

    @Override
    public List<Listing> peers() {
        return List.of();
    }

    @Override
    public void close(Runnable done) {
        done.run();
    }
}
