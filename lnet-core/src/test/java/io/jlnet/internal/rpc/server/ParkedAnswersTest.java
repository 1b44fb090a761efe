package io.jlnet.internal.rpc.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParkedAnswersTest {
    private final ExecutionHistory history = new ExecutionHistory(0, 1);

    private ClientSession session(long client, String peer) {
        ClientSession session = history.sessionOf(client);
        session.path.peer = Nid.parse(peer);
        return session;
    }

    @Test
    void aPeerThatIsBehindCannotGoOnInANewSession() throws LnetException {
        try (Node node = new TestNetwork(1)
                .node("192.0.2.1@tcp")
                .progress(Progress.CALLER)
                .drainTime(Duration.ZERO)
                .start()) {
            CompletableFuture<Void> checked = CompletableFuture.runAsync(() -> check(node), node.loop());
            for (int i = 0; i < 1000 && !checked.isDone(); i++) {
                node.loop().poll(Duration.ZERO);
            }
            assertThat(checked).isCompleted();
        }
    }

    private void check(Node node) {
        ParkedAnswers answers = new ParkedAnswers(node.loop(), history, new BestEffortSender(node));
        ClientSession behind = session(1, "192.0.2.2@tcp");
        Answer mebibyte =
                new Answer(ReplyStatus.OK, 0, ByteBuffer.allocate(1 << 20).limit(0));
        LongStream.rangeClosed(1, 256).forEach(id -> answers.hold(history.begin(behind, id), mebibyte));
        assertThat(answers.isBehind(behind)).isTrue();
        assertThat(answers.isBehind(session(2, "192.0.2.2@tcp"))).isTrue();

        ClientSession other = session(3, "192.0.2.3@tcp");
        assertThat(answers.isBehind(other)).isFalse();
        Execution execution = history.begin(other, 1);
        answers.hold(execution, mebibyte);
        assertThat(answers.isBehind(other)).isTrue();
        answers.onAcknowledged(execution);
        assertThat(answers.isBehind(other)).isFalse();
    }
}
