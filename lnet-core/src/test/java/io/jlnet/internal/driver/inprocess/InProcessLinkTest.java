package io.jlnet.internal.driver.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class InProcessLinkTest {
    private static final Nid FIRST = Nid.parse("192.0.2.1@tcp");
    private static final Nid SECOND = Nid.parse("192.0.2.2@tcp");

    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    private final Fabric fabric = new Fabric(1);
    private final List<String> events = new ArrayList<>();

    @Test
    void disconnectEndsWhatIsHeldOrOnItsWayAndTheNextSendConnectsAgain() {
        Link first = start(FIRST);
        start(SECOND);
        send(first);
        loop.step(0);
        send(first);

        first.disconnect(SECOND, new Fault(Reason.TIMED_OUT, "it fell silent"));
        send(first);
        loop.step(0);

        assertThat(events)
                .containsExactly(
                        "1 up",
                        "2 up",
                        "2 holds",
                        "1 down TIMED_OUT",
                        "1 up",
                        "2 lost a message",
                        "2 down CONNECTION_LOST",
                        "2 up",
                        "2 holds");
    }

    private static void send(Link from) {
        Outbound message = new Outbound() {
            @Override
            public void sent() {}

            @Override
            public void fetched(int count) {}

            @Override
            public void failed(Fault why, boolean mayHaveArrived) {
                throw new AssertionError(why);
            }
        };
        message.peer = SECOND;
        from.send(message);
    }

    private Link start(Nid nid) {
        Link link = new InProcessLink(
                fabric,
                nid,
                new Holder(nid.address()[3]),
                new DriverContext(loop, DriverSettings.DEFAULTS, null, null));
        link.start();
        return link;
    }

    /** Puts off every message. */
    private final class Holder implements LinkHost {
        private final int name;

        Holder(int name) {
            this.name = name;
        }

        @Override
        public InboundSource inboundsFrom(Nid from) {
            return () -> new Inbound() {
                {
                    sender = from;
                }

                @Override
                public Verdict submit(Resumer resumer) {
                    events.add(name + " holds");
                    return Verdict.LATER;
                }

                @Override
                public void finish(Fault failure) {
                    events.add(name + (failure == null ? " got a message" : " lost a message"));
                }
            };
        }

        @Override
        public void peerUp(Nid peer, long incarnation) {
            events.add(name + " up");
        }

        @Override
        public void peerDown(Nid peer, Fault why) {
            events.add(name + " down " + why.reason());
        }

        @Override
        public void protocolError() {}

        @Override
        public void setUp(boolean up) {}
    }
}
