package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A source and a sink in one call, and the count of pushed bytes. */
class SourceAndSinkTest extends Rig {
    private static final int LENGTHS = 2;

    @Test
    void aBodyASourceASinkAndAReplyDoNotMix() {
        serve(holding());
        byte[] source = noise(30_000, 1);
        byte[] sink = new byte[40_000];
        String large = "x".repeat(30_000);
        Call call = call(HOLD).checksums(true).body(text(large));
        Outcome outcome = send(call.source(wrap(clientNode, source)).sink(wrap(clientNode, sink)));
        Request request = next();
        assertThat(List.of(request.sourceLength(), request.sinkLength(), request.bulkLength()))
                .containsExactly(30_000L, 40_000L, 30_000L);
        Buffer buffer = wrap(serverNode, new byte[30_000]);
        assertThat(failureOf(request.pull(0, buffer))).isNull();
        assertThat(failureOf(request.push(10_000, buffer))).isNull();
        request.reply(request.body());
        await(outcome).replied(large);
        assertThat(ByteBuffer.wrap(sink, 10_000, 30_000)).isEqualTo(ByteBuffer.wrap(source));
        assertThat(call.pushed()).isEqualTo(30_000);
    }

    @Test
    void eachPushedByteCountsOnceInEachSend() {
        serve(holding());
        SplittableRandom random = new SplittableRandom(1);
        Call call = call(HOLD).sink(wrap(clientNode, new byte[1020]));
        for (int pushes : new int[] {100, 30, 1, 0}) {
            BitSet written = new BitSet();
            Outcome outcome = send(call);
            Request request = next();
            for (int i = 0; i < pushes; i++) {
                int offset = random.nextInt(1000);
                int length = random.nextInt(20);
                written.set(offset, offset + length);
                assertThat(failureOf(request.push(offset, wrap(serverNode, new byte[length]))))
                        .isNull();
            }
            request.reply();
            await(outcome).replied("");
            assertThat(call.pushed()).isEqualTo(written.cardinality());
        }
    }

    @Test
    void oneCallCanWriteAndReadByTurnsOrDoBoth() throws LnetException {
        serve(holding()
                .with(LENGTHS, request -> request.reply(text(request.sourceLength() + " " + request.sinkLength()))));
        Call call = call(LENGTHS);
        try (Buffer closedLater = clientNode.buffers().allocate(1)) {
            run(call.source(closedLater)).replied("1 0");
        }
        run(call.sink(bytes(2))).replied("0 2");
        run(call.source(bytes(3))).replied("3 0");
        run(call.source(bytes(4)).sink(bytes(5))).replied("4 5");
        run(call.source(bytes(6))).replied("6 5");
        run(call.source(null)).replied("0 5");
        run(call.source(bytes(7)).sink(bytes(8))).replied("7 8");
        run(call.source(null).sink(null)).replied("0 0");
    }

    private Buffer bytes(int length) {
        return wrap(clientNode, new byte[length]);
    }
}
