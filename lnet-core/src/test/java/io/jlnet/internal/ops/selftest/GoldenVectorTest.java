package io.jlnet.internal.ops.selftest;

import static io.jlnet.internal.ops.selftest.RawPeer.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Replays a kernel's side of a run of {@code lst}, and expects the other kernel's bytes. */
class GoldenVectorTest extends UnderConsole {
    @BeforeEach
    void start() throws LnetException {
        start(ByteOrder.LITTLE_ENDIAN);
        assertAnswer(MAKE, hex(KernelMessages.MAKE_SESSION), KernelMessages.MAKE_SESSION_REPLY);
    }

    private void assertAnswer(int service, ByteBuffer request, String reply) {
        assertThat(peer.call(service, request).array()).isEqualTo(hex(reply).array());
    }

    @Test
    void asAServer() {
        assertAnswer(TEST, hex(KernelMessages.READ_TEST), KernelMessages.TEST_REPLY);
        assertAnswer(PING, hex(KernelMessages.PING), KernelMessages.PING_REPLY);
        for (int i = 0; i < 2; i++) {
            ByteBuffer read = hex(KernelMessages.READ);
            var data = peer.expose(read, 32, peer.bytes(16384));
            assertAnswer(BRW, read, KernelMessages.BRW_REPLY);
            assertThat(data.join()).isEqualTo(peer.pattern(16384));
            ByteBuffer write = hex(KernelMessages.WRITE);
            var unused = peer.expose(write, 32, peer.pattern(16384));
            assertAnswer(BRW, write, KernelMessages.BRW_REPLY);
        }
        ByteBuffer stat = peer.call(STAT, hex(KernelMessages.STAT));
        ByteBuffer kernels = hex(KernelMessages.STAT_REPLY);
        // All but the time and the counts of messages, of which the kernel's run had more.
        for (int[] range : new int[][] {{0, 44}, {48, 72}, {76, 100}, {144, 160}}) {
            assertThat(stat.slice(range[0], range[1] - range[0]))
                    .isEqualTo(kernels.slice(range[0], range[1] - range[0]));
        }
        assertThat(stat.getInt(72)).isEqualTo(8);
        assertThat(List.of(stat.getLong(128), stat.getLong(136))).allMatch(bytes -> bytes > 32768 && bytes < 36000);
        assertAnswer(REMOVE, hex(KernelMessages.REMOVE_SESSION), KernelMessages.REMOVE_SESSION_REPLY);
    }

    @Test
    void asAClient() throws Exception {
        ByteBuffer test = hex(KernelMessages.READ_TEST);
        assertThat(addClient(test, PEER)).isZero();
        // The session's id, and then the batch's.
        peer.call(BATCH, peer.message(4).put(32, test, 40, 24).putInt(56, RUN));
        ByteBuffer expected = hex(KernelMessages.READ);
        ByteBuffer read = peer.next(BRW);
        assertThat(read).isEqualTo(expected.put(24, read, 24, 16));
    }
}
