package io.jlnet.internal.ops.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.selftest.load.CheckedTransfers;
import io.jlnet.internal.ops.selftest.load.Outcome;
import io.jlnet.internal.ops.selftest.load.Plan;
import io.jlnet.internal.ops.selftest.load.Run;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run against a server that the test plays. */
@Tag("slow")
class RunTest {
    private static final Nid CLIENT = Nid.parse("10.0.0.1@tcp");
    private static final Nid SERVER = Nid.parse("10.0.0.2@tcp");
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final Duration SHORT = Duration.ofMillis(100);

    private final TestNetwork network = new TestNetwork(1);
    private Node node;
    private RawPeer server;
    private Run run;

    @BeforeEach
    void start() throws LnetException {
        node = network.node(CLIENT.toString()).start();
        server = new RawPeer(network.node(SERVER.toString()).start(), CLIENT, ByteOrder.BIG_ENDIAN).listen();
    }

    @AfterEach
    void stop() {
        node.close();
        server.close();
        assertThat(node.counters().exceptions()).isZero();
    }

    private void begin(Workload workload, Duration timeout, Duration lease) {
        run = Run.start(node, new Plan(List.of(SERVER), workload, 1, Duration.ZERO, LONG, timeout, timeout), lease);
    }

    private void admit(Workload workload) throws InterruptedException {
        begin(workload, LONG, LONG);
        server.agree(server.next(1));
        server.agree(server.next(4));
    }

    private Outcome endSession() throws InterruptedException {
        server.agree(server.next(2));
        return run.await(LONG);
    }

    private static void assertFailure(Outcome outcome, Reason reason, String... words) {
        assertThat(outcome.failure()).hasMessageContainingAll(words);
        assertThat(outcome.failure().reason()).isEqualTo(reason);
        assertThat(outcome.errors()).isOne();
    }

    @Test
    void itAsksAsAKernelConsoleDoesButNeverForces() throws Exception {
        begin(new Workload(Kind.READ, 16384, Check.FULL), LONG, LONG);
        ByteBuffer make = server.next(1);
        assertThat(make.getInt(48)).isZero();
        server.agree(make);
        ByteBuffer test = server.next(4);
        assertThat(test)
                .isEqualTo(RawPeer.hex(KernelMessages.READ_TEST)
                        .put(24, test, 24, 8)
                        .put(40, make, 32, 16)
                        .putLong(56, 1));
        server.answer(test, server.message(9).putInt(24, 12));
        assertFailure(endSession(), Reason.REMOTE_ERROR, "10.0.0.2@tcp", "errno 12");
    }

    @Test
    void aServerInAnotherSessionIsLeftAlone() throws Exception {
        begin(Workload.PING, LONG, LONG);
        ByteBuffer busy = server.message(1).putInt(24, 16).putLong(28, SERVER.toLong());
        server.answer(server.next(1), busy.put(48, (byte) 'x'));
        Outcome outcome = run.await(LONG);
        assertFailure(outcome, Reason.BUSY, "'x'", "console 10.0.0.2@tcp");
        assertThat(outcome.warnings()).as("an unanswered REMOVE_SESSION").isEmpty();
    }

    @Test
    void aNodeThatDoesNotServeIsNamedWithTheRemedy() throws Exception {
        Plan plan = new Plan(List.of(SERVER), Workload.PING, 1, Duration.ZERO, LONG, LONG, SHORT);
        Outcome outcome = Run.start(node, plan, LONG).await(LONG);
        assertFailure(outcome, Reason.NO_SUCH_SERVICE, "10.0.0.2@tcp");
        assertThat(outcome.failure().diagnosis().fix()).contains("jlnetctl selftest serve", "modprobe lnet_selftest");
    }

    @Test
    void overIpv6TheRemedyIsNotTheKernelsModule() throws Exception {
        try (Node client = network.node("fd00::1@tcp").start();
                Node silent = network.node("fd00::2@tcp").start()) {
            Plan plan = new Plan(silent.nids(), Workload.PING, 1, Duration.ZERO, LONG, LONG, SHORT);
            Outcome outcome = Run.start(client, plan, LONG).await(LONG);
            assertFailure(outcome, Reason.NO_SUCH_SERVICE, "fd00::2@tcp");
            assertThat(outcome.failure().diagnosis().fix())
                    .contains("jlnetctl selftest serve", "IPv6")
                    .doesNotContain("modprobe");
        }
    }

    @ParameterizedTest
    @CsvSource({"FULL, 12345, 12344", "FULL, 16383, 16376", "SIMPLE, 3, 0", "SIMPLE, 16380, 16376"})
    void aWrongByteIsFound(Check check, int wrongByte, int word) throws Exception {
        admit(new Workload(Kind.READ, 16384, check));
        for (ByteBuffer data :
                List.of(server.pattern(16384), server.pattern(16384).put(wrongByte, (byte) 0))) {
            ByteBuffer read = server.next(11);
            server.put(52, read.getLong(32), data);
            server.agree(read);
        }
        Outcome outcome = endSession();
        assertFailure(outcome, Reason.BAD_CHECKSUM, "read", "10.0.0.2@tcp", "offset " + word);
        assertThat(outcome.reading().operations()).isOne();
    }

    @Test
    void aShortTransferIsAnErrorEvenUnchecked() throws Exception {
        admit(new Workload(Kind.READ, 64, Check.NONE));
        server.put(52, server.next(11).getLong(32), server.pattern(56));
        assertFailure(run.await(LONG), Reason.SHORT_REPLY, "56 of 64");
    }

    @Test
    void theServersVerdictOnAWriteIsReported() throws Exception {
        admit(new Workload(Kind.WRITE, 24, Check.SIMPLE));
        ByteBuffer write = server.next(11);
        assertThat(server.get(write.getLong(32), 24).getLong(8)).isEqualTo(RawPeer.MAGIC_WORD);
        server.answer(write, server.message(13).putInt(24, 74));
        assertFailure(endSession(), Reason.BAD_CHECKSUM, "write", "10.0.0.2@tcp");
    }

    @ParameterizedTest
    @CsvSource({"15, 0", "13, 1"})
    void aWrongAnswerToAPingIsAnError(int type, int sequence) throws Exception {
        admit(Workload.PING);
        server.answer(
                server.next(12), server.message(type).putInt(28, 0xbabeface).putInt(32, sequence));
        assertFailure(endSession(), Reason.PROTOCOL_ERROR, "ping");
    }

    @Test
    void aServerThatFallsSilentTimesOut() throws Exception {
        begin(Workload.PING, Duration.ofMillis(900), LONG);
        server.agree(server.next(1));
        server.agree(server.next(4));
        Outcome outcome = run.await(LONG);
        assertFailure(outcome, Reason.TIMED_OUT, "900 ms");
        assertThat(outcome.warnings()).singleElement().asString().contains("session", "10.0.0.2@tcp");
    }

    @Test
    void aStoppedRunDoesNotEndTheSessionOfAServerThatStillWorks() throws Exception {
        admit(new Workload(Kind.READ, 64, Check.NONE));
        server.next(11);
        run.stop();
        Outcome outcome = run.await(LONG);
        assertThat(outcome.failure()).isNull();
        assertThat(outcome.warnings()).singleElement().asString().contains("session", "10.0.0.2@tcp");
        assertThat(server.waitingServices()).doesNotContain(2);
    }

    @Test
    void aFailedRunEndsTheSessionIfAllWasAnswered() throws Exception {
        admit(new Workload(Kind.READ, 64, Check.NONE));
        ByteBuffer read = server.next(11);
        server.put(52, read.getLong(32), server.pattern(64));
        server.answer(read, server.message(13).putInt(24, 22));
        assertThat(endSession().warnings()).isEmpty();
    }

    @Test
    void checkedTransfersDoNotEndTheSessionAfterAnUnansweredTransfer() throws Exception {
        CheckedTransfers transfers = new CheckedTransfers(node, SERVER, Duration.ofSeconds(1));
        var opening = new FutureTask<>(() -> {
            transfers.open();
            return null;
        });
        new Thread(opening).start();
        server.agree(server.next(1));
        server.agree(server.next(4));
        opening.get();
        assertThat(transfers.transfer(CLIENT, SERVER, Kind.READ, 64)).isNotNull();
        transfers.close();
        assertThat(server.waitingServices()).containsExactly(11);
    }

    @Test
    void aDeepRunHasAKernelPostAllItsBuffersBeforehand() throws Exception {
        run = Run.start(node, new Plan(List.of(SERVER), Workload.PING, 257, Duration.ZERO, LONG, LONG, LONG), LONG);
        server.agree(server.next(1));
        for (int tests = 0; tests < 3; tests++) {
            ByteBuffer test = server.next(4);
            assertThat(test.getInt(68)).isEqualTo(128);
            server.agree(test);
        }
        server.next(12);
        run.abandon();
        assertThat(run.await(LONG)).isNotNull();
    }

    @Test
    void aKeepAliveNoticesThatTheSessionWasTaken() throws Exception {
        admit(Workload.PING);
        server.next(12);
        server.agree(server.next(0));
        assertFailure(run.await(LONG), Reason.REMOTE_ERROR, "session", "10.0.0.2@tcp");
    }

    @Test
    void aRunThatNobodyAsksAboutEndsAndLeavesItsSession() throws Exception {
        begin(Workload.PING, LONG, SHORT);
        server.agree(server.next(1));
        ByteBuffer test = server.next(4);
        Thread.sleep(SHORT.toMillis() + 10);
        server.agree(test);
        assertFailure(endSession(), Reason.CANCELLED, "client");
    }
}
