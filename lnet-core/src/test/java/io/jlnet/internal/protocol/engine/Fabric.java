package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Real engines on one thread and on virtual time, joined by {@link ScriptedLink}s. */
abstract class Fabric {
    static final Nid A = Nid.parse("127.0.0.1@tcp");
    static final Nid A2 = Nid.parse("127.0.1.1@tcp");
    static final Nid B = Nid.parse("127.0.0.2@tcp");
    static final Nid B2 = Nid.parse("127.0.1.2@tcp");
    static final Nid C = Nid.parse("127.0.0.3@tcp");
    static final Fault LOST = new Fault(Reason.CONNECTION_LOST, "cut");
    static final Fault REFUSED = new Fault(Reason.NOT_LISTENING, "nothing listens");
    static final int PORTAL = 5;

    final Map<Nid, ScriptedLink> links = new HashMap<>();
    final List<TestNode> nodes = new ArrayList<>();

    /** Wraps round within the first second of each test. */
    long now = Long.MAX_VALUE - 500_000_000L;

    long incarnations;
    /** Nothing passes to or from these, and nobody is told. */
    final Set<Nid> severed = new HashSet<>();

    TestNode node(Nid... nids) {
        TestNode node = new TestNode(this);
        nodes.add(node);
        Stream.of(nids).forEach(nid -> node.add(NetConfig.of(nid)));
        return node;
    }

    /** Steps every loop until none has work. */
    void settle() {
        for (int round = 0; round < 10_000; round++) {
            int work = 0;
            for (TestNode node : nodes) {
                work += node.paused ? 0 : node.loop.step(now);
            }
            if (work == 0) {
                return;
            }
        }
        throw new AssertionError("the nodes never come to rest");
    }

    /** Lets time pass, waking each loop when it has asked to be woken. */
    void advance(Duration time) {
        settle();
        for (long left = time.toNanos(); left > 0; settle()) {
            long sleep = left;
            for (TestNode node : nodes) {
                sleep = node.paused ? sleep : Math.min(sleep, node.loop.planSleep());
            }
            now += sleep;
            left -= sleep;
        }
    }

    Outcomes put(Transfer transfer) {
        Outcomes outcomes = new Outcomes();
        assertThat(transfer.put(outcomes)).isTrue();
        settle();
        return outcomes;
    }

    Outcomes get(Transfer transfer) {
        Outcomes outcomes = new Outcomes();
        assertThat(transfer.get(outcomes)).isTrue();
        settle();
        return outcomes;
    }

    Events attach(MatchEntry entry) {
        Events events = new Events();
        entry.attach(events);
        settle();
        return events;
    }

    /** Returns a NID that no node has, unless a test gives it to one. */
    static Nid stranger(int number) {
        return Nid.parse("127.0.9." + number + "@tcp");
    }

    static Header header(MessageType type, Nid source, Nid destination) {
        Header header = new Header();
        header.type = type;
        header.source = source;
        header.destination = destination;
        header.sourcePid = Node.PID;
        header.portal = PORTAL;
        header.handleNode = Header.NO_HANDLE;
        header.handleObject = Header.NO_HANDLE;
        return header;
    }

    /** Whatever a test leaves under way, closing ends it and gives every credit back. */
    @AfterEach
    void closeAndAudit() {
        nodes.forEach(node -> node.paused = false);
        nodes.forEach(TestNode::close);
        for (TestNode node : nodes) {
            assertThat(node.loop.exceptions()).as("exceptions").isEqualTo(node.expectedExceptions);
            assertThat(node.engine.transfers.active()).as("transfers").isZero();
            assertThat(node.engine.entries.active()).as("entries").isZero();
            node.assertCreditsAreBack();
            node.buffers.checkForLeaks();
        }
    }
}
