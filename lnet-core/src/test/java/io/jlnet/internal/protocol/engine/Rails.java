package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Nodes with discovery and health, and steady traffic between them. */
abstract class Rails extends Fabric {
    static final Nid A_RDMA = Nid.parse("127.0.2.1@o2ib");
    static final Nid B_RDMA = Nid.parse("127.0.2.2@o2ib");
    static final Duration STEP = Duration.ofMillis(50);

    TestNode server(Nid... nids) {
        TestNode node = node(nids).discovering();
        attach(node.entry(Node.MTU, MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET));
        return node;
    }

    /** Starts a PUT at each step for so long, and returns them all. */
    List<Outcomes> load(TestNode from, Nid to, Duration time) {
        List<Outcomes> all = new ArrayList<>();
        for (long i = time.dividedBy(STEP); i > 0; i--) {
            all.add(put(from.transfer(to, 100)));
            advance(STEP);
        }
        return all;
    }

    static void assertAllMoved(List<Outcomes> puts) {
        assertThat(puts).isNotEmpty().allSatisfy(each -> each.assertEnded("moved 100"));
    }

    /** Counts the PUTs of applications that have left from a NID. */
    long putsFrom(Nid nid) {
        return links.get(nid).sent.stream()
                .filter(header -> header.type == MessageType.PUT && header.portal == PORTAL)
                .count();
    }

    static List<String> transportChanges(TestNode node) {
        List<String> changes = new ArrayList<>();
        node.engine.liveness.listeners().add(new PeerListener() {
            @Override
            public void onTransportChange(PeerTransport now) {
                changes.add(now.net() + (now.isDegraded() ? " degraded" : ""));
            }
        });
        return changes;
    }

    static void assertRefused(
            Reason reason, Object named, org.assertj.core.api.ThrowableAssert.ThrowingCallable change) {
        assertThatThrownBy(change)
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(reason))
                .hasMessageContaining(named.toString());
    }

    static Duration seconds(double count) {
        return Duration.ofMillis((long) (count * 1000));
    }
}
