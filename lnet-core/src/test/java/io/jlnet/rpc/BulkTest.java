package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BulkTest extends Rig {
    private static final int MIB = 1 << 20;
    private static final long GIB = 1L << 30;

    @BeforeEach
    void start() {
        serve(holding());
    }

    private static Buffer scattered(Node node, byte[] bytes, int partLength) {
        List<Buffer> parts = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += partLength) {
            parts.add(node.buffers().wrap(ByteBuffer.wrap(bytes, at, Math.min(partLength, bytes.length - at))));
        }
        return node.buffers().gather(parts);
    }

    private static Buffer repeated(Node node, byte[] bytes, long length) {
        return node.buffers()
                .gather(Collections.nCopies((int) (length / bytes.length + 1), wrap(node, bytes)))
                .slice(0, length);
    }

    private Outcome exchange(Call call, Function<Request, CompletableFuture<Void>> move) {
        Outcome outcome = send(call);
        Request request = next();
        assertThat(failureOf(move.apply(request))).isNull();
        request.reply();
        return await(outcome);
    }

    @ParameterizedTest
    @CsvSource({"0,true", "1,false", "1048576,true", "1048577,true", "9500001,false", "9500001,true"})
    void gatheredBytesGoBothWays(int length, boolean checksums) {
        byte[] original = noise(length, length);
        byte[] stored = new byte[length];
        byte[] back = new byte[length];
        Call call = call(HOLD).checksums(checksums);
        exchange(
                        call.source(scattered(clientNode, original, 70_001)),
                        request -> request.pull(0, scattered(serverNode, stored, 300_007)))
                .replied("");
        exchange(call.sink(scattered(clientNode, back, 4099)), request -> request.push(0, wrap(serverNode, stored)))
                .replied("");
        assertThat(Arrays.mismatch(back, original)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(longs = {2 * GIB - 1000, 4 * GIB - 1000, 6 * GIB, 9 * GIB + 1})
    void bytesLandAtTheirOffsetAcrossWindows(long offset) {
        byte[] filler = new byte[MIB];
        byte[] mark = new byte[3000];
        Buffer bulk =
                clientNode.buffers().gather(List.of(repeated(clientNode, filler, offset), wrap(clientNode, mark)));
        byte[] original = noise(mark.length, offset);
        byte[] back = new byte[mark.length];
        Call call = call(HOLD).checksums(true);
        exchange(call.sink(bulk), request -> request.push(offset, wrap(serverNode, original)))
                .replied("");
        exchange(call.source(bulk), request -> request.pull(offset, wrap(serverNode, back)))
                .replied("");
        assertThat(mark).isEqualTo(original).isEqualTo(back);
        assertThat(Arrays.mismatch(filler, new byte[MIB])).isEqualTo(-1);
    }

    @Test
    void onePullMovesOverFourGibibytes() {
        byte[] block = noise(MIB - 1, 1);
        byte[] tail = noise(5000, 2);
        byte[] blockCopy = new byte[block.length];
        byte[] tailCopy = new byte[tail.length];
        Buffer source =
                clientNode.buffers().gather(List.of(repeated(clientNode, block, 4 * GIB), wrap(clientNode, tail)));
        Buffer sink = serverNode
                .buffers()
                .gather(List.of(repeated(serverNode, blockCopy, 4 * GIB), wrap(serverNode, tailCopy)));
        exchange(call(HOLD).timeout(Duration.ofMinutes(1)).source(source), request -> {
                    assertThat(request.bulkLength()).isEqualTo(4 * GIB + tail.length);
                    return request.pull(0, sink);
                })
                .replied("");
        assertThat(Arrays.mismatch(blockCopy, block)).isEqualTo(-1);
        assertThat(tailCopy).isEqualTo(tail);
    }

    @Test
    void aPushThatDoesNotArriveIntactFailsTheCallWhateverTheServerSays() {
        Call call = call(HOLD).checksums(true).sink(repeated(clientNode, new byte[100], 200));
        exchange(call, request -> request.push(0, wrap(serverNode, noise(200, 1))))
                .mayHaveRun(Reason.BAD_CHECKSUM);
    }

    @Test
    void aPullThatDoesNotArriveIntactFailsForTheHandlerAndTheCaller() {
        Outcome outcome = send(call(HOLD).checksums(true).source(wrap(clientNode, noise(200, 1))));
        LnetException failure = failureOf(next().pull(0, repeated(serverNode, new byte[100], 200)));
        assertThat(failure.reason()).isEqualTo(Reason.BAD_CHECKSUM);
        assertThat(outcome.events).isEmpty();

        Rpc.serve(
                serverNode,
                Service.named("throwing").withExecutor(Runnable::run).with(0, request -> {
                    throw new ExecutionException(failure);
                }));
        run(client.newCall(SERVER, "throwing")).mayHaveRun(Reason.BAD_CHECKSUM);
        assertThat(failure).hasMessageContainingAll("200 bytes", "offset 0");
    }

    @Test
    void aCancelEndsTheMoveAndClosesTheSink() {
        byte[] sink = new byte[100];
        Call call = call(HOLD).sink(wrap(clientNode, sink));
        Outcome outcome = send(call);
        Request request = next();
        network.delay(SHORT);
        CompletableFuture<Void> push = request.push(0, wrap(serverNode, noise(100, 1)));
        serverNode.loop().poll(Duration.ZERO);
        network.heal();
        call.cancel();
        await(outcome).mayHaveRun(Reason.CANCELLED);
        assertThat(failureOf(push).reason()).isEqualTo(Reason.CANCELLED);
        send(call);
        until(() -> clientNode.counters().dropped() > 0);
        assertThat(sink).containsOnly(0);
    }

    @Test
    void aSourceClosedBeforeTheLoopHasItFailsTheCall() throws LnetException {
        Buffer source = clientNode.buffers().allocate(8);
        Outcome outcome = send(call(HOLD).source(source));
        source.close();
        await(outcome).neverRan(Reason.BAD_ARGUMENT);
    }

    @Test
    void aSourceClosedMidwayStaysIntactUntilTheRelease() throws LnetException {
        Buffer source = clientNode.buffers().allocate(8);
        source.bytes().put(noise(8, 1));
        byte[] copy = new byte[8];
        exchange(call(HOLD).source(source), request -> {
                    source.close();
                    return request.pull(0, wrap(serverNode, copy));
                })
                .replied("");
        assertThat(copy).isEqualTo(noise(8, 1));
    }

    @Test
    void aSinkClosedMidwayCannotBeChecked() throws LnetException {
        Buffer sink = clientNode.buffers().allocate(8);
        exchange(call(HOLD).checksums(true).sink(sink), request -> {
                    sink.close();
                    return request.push(0, wrap(serverNode, new byte[8]));
                })
                .mayHaveRun(Reason.BAD_ARGUMENT);
    }

    @Test
    void aHandlersBufferClosedMidwayFailsItsMove() throws LnetException {
        send(call(HOLD).source(repeated(clientNode, new byte[MIB], 12 * MIB)));
        Buffer into = serverNode.buffers().allocate(12 * MIB);
        CompletableFuture<Void> pull = next().pull(0, into);
        serverNode.loop().poll(Duration.ZERO);
        into.close();
        assertThat(failureOf(pull).reason()).isEqualTo(Reason.BAD_ARGUMENT);
    }

    @Test
    void closingTheServersNodeEndsAMove() {
        send(call(HOLD).source(wrap(clientNode, new byte[8])));
        Request request = next();
        Buffer into = wrap(serverNode, new byte[8]);
        CompletableFuture<Void> pull = request.pull(0, into);
        close(serverNode);
        assertThat(failureOf(pull).reason()).isEqualTo(Reason.SHUT_DOWN);
        assertThat(failureOf(request.pull(0, into)).reason()).isEqualTo(Reason.SHUT_DOWN);
    }
}
