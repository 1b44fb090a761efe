package io.jlnet.internal.ops.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.selftest.node.TestNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A test node, and a peer that plays its console, its client and its server. */
abstract class UnderConsole {
    static final Nid NODE = Nid.parse("10.0.0.1@tcp");
    static final Nid PEER = Nid.parse("10.0.0.2@tcp");
    static final int DEBUG = 0, MAKE = 1, REMOVE = 2, BATCH = 3, TEST = 4, STAT = 5, BRW = 11, PING = 12;
    static final int RUN = 1, STOP = 2, QUERY = 3;
    static final long OURS = 77, ANOTHER = 78, NONE = -1;

    Node node;
    TestNode testNode;
    RawPeer peer;

    void start(ByteOrder order) throws LnetException {
        TestNetwork network = new TestNetwork(1);
        node = network.node(NODE.toString()).start();
        testNode = TestNode.start(node);
        peer = new RawPeer(network.node(PEER.toString()).start(), NODE, order).listen();
    }

    /** The close fails if a buffer is left open. */
    @AfterEach
    void stop() {
        testNode.close();
        node.close();
        peer.close();
        assertThat(node.counters().exceptions()).isZero();
    }

    ByteBuffer inSession(int type, long stamp) {
        int at = type == 8 ? 40 : 32;
        return peer.message(type)
                .putLong(at, stamp == NONE ? -1 : PEER.toLong())
                .putLong(at + 8, stamp);
    }

    ByteBuffer make(long stamp) {
        return inSession(0, stamp).put(52, ("s" + stamp).getBytes(StandardCharsets.US_ASCII));
    }

    ByteBuffer test(int service, int loops, int concurrency) {
        return inSession(8, OURS)
                .putLong(56, 5)
                .putInt(64, service)
                .putInt(68, loops)
                .putInt(72, concurrency)
                .put(77, (byte) 1);
    }

    ByteBuffer bulkTest(int loops, int concurrency, int operation, int check, int length) {
        return test(BRW, loops, concurrency)
                .putShort(82, (short) operation)
                .putShort(84, (short) check)
                .putInt(86, length);
    }

    int addClient(ByteBuffer test, Nid server) {
        var unused =
                peer.expose(test, 32, peer.bytes(12).putLong(0, server.toLong()).putInt(8, 12345));
        return peer.status(TEST, test.put(76, (byte) 1).putInt(78, 1));
    }

    ByteBuffer batch(int operation) {
        return inSession(4, OURS).putLong(48, 5).putInt(56, operation);
    }

    int active(int test) {
        ByteBuffer reply = peer.call(BATCH, batch(QUERY).putInt(60, test));
        assertThat(reply.getInt(24)).isZero();
        return reply.getInt(44);
    }

    ByteBuffer stat() {
        return peer.call(STAT, inSession(6, OURS));
    }

    /** Asserts a framework reply's status, and the session that it names. */
    static void assertReply(ByteBuffer reply, int status, long stamp) {
        assertThat(List.of(reply.getInt(24), reply.getLong(28), reply.getLong(36)))
                .isEqualTo(List.of(status, stamp == NONE ? -1 : PEER.toLong(), stamp));
    }
}
