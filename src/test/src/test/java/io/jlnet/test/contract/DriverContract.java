package io.jlnet.test.contract;

import static io.jlnet.lnet.MatchOption.GET;
import static io.jlnet.lnet.MatchOption.NO_ACK;
import static io.jlnet.lnet.MatchOption.PUT;
import static io.jlnet.lnet.MatchOption.REMOTE_OFFSET;
import static io.jlnet.lnet.MatchOption.TRUNCATE;
import static io.jlnet.test.contract.Bytes.assertHolds;
import static io.jlnet.test.contract.Bytes.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every driver must do, through the public API alone. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DriverContract {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration BRIEF = Duration.ofMillis(150);
    private static final int PORTAL = 7;
    private static final int LAZY_PORTAL = 8;
    private static final int MIB = Node.MTU;
    /** Odd, so that no payload is aligned. */
    private static final int GUARD = 37;

    private static final byte UNTOUCHED = 0x5a;

    /** The two nodes, which on {@code lo} are one. */
    record Ends(Node client, Nid clientNid, Node server, Nid serverNid) {
        static Ends of(Node client, Node server) {
            return new Ends(client, client.nids().get(0), server, server.nids().get(0));
        }
    }

    private final List<AutoCloseable> cleanUp = new ArrayList<>();
    private Ends ends;
    private long bits;

    abstract Ends connect() throws Exception;

    /** Checks what is left once both nodes are closed. */
    void afterClose() {}

    @BeforeAll
    void startNodes() throws Exception {
        ends = connect();
        ends.server.setLazy(LAZY_PORTAL, true);
        ends.client.ping(ends.serverNid, PATIENCE).get();
    }

    @BeforeEach
    void takeFreshMatchBits() {
        bits += 1 << 16;
    }

    @AfterEach
    void releaseAndCheckForErrors() throws Exception {
        for (AutoCloseable each : cleanUp) {
            each.close();
        }
        cleanUp.clear();
        for (Node node : List.of(ends.client, ends.server)) {
            assertThat(node.counters().exceptions()).isZero();
            assertThat(node.counters().protocolErrors()).isZero();
        }
    }

    @AfterAll
    void closeNodes() {
        if (ends != null) {
            ends.client.close();
            ends.server.close();
            assertThat(ends.client.counters().active()).isZero();
            afterClose();
        }
    }

    static Stream<Arguments> payloads() {
        return Stream.of(BufferKind.values())
                .flatMap(kind ->
                        IntStream.of(0, 1, 3976, 3977, 4096, MIB - 1, MIB).mapToObj(size -> Arguments.of(size, kind)));
    }

    @ParameterizedTest
    @MethodSource("payloads")
    void putStoresExactlyItsBytes(int size, BufferKind kind) throws Exception {
        byte[] data = pattern(size, size);
        Buffer sink = guarded(ends.server, kind, size);
        Recorder events = attach(entry(sink.slice(GUARD, size), PUT).threshold(1));

        long stored =
                transfer(filled(ends.client, kind, data)).headerData(-42).put().get();

        assertThat(stored).isEqualTo(size);
        assertThat(events.next()).isEqualTo(new Recorder.Seen(true, ends.clientNid, bits, -42, 0, size, size, null));
        events.awaitUnlink();
        assertHolds(sink, withGuards(data, size));
    }

    @ParameterizedTest
    @MethodSource("payloads")
    void getFetchesExactlyItsBytes(int size, BufferKind kind) throws Exception {
        byte[] data = pattern(size, size + 1);
        Recorder events = attach(entry(filled(ends.server, kind, data), GET, REMOTE_OFFSET));
        for (boolean exact : new boolean[] {false, true}) {
            Buffer sink = guarded(ends.client, kind, size);

            long fetched =
                    transfer(sink.slice(GUARD, size)).exactLength(exact).get().get();

            assertThat(fetched).isEqualTo(size);
            assertHolds(sink, withGuards(data, size));
            assertThat(events.next()).isEqualTo(new Recorder.Seen(false, ends.clientNid, bits, 0, 0, size, size, null));
        }
    }

    @Test
    void gathersAndScattersHundredsOfFragments() throws Exception {
        byte[] data = pattern(MIB, 3);
        Buffer source = filled(ends.client, BufferKind.POOLED, data);
        Buffer middle = buffer(ends.server, BufferKind.POOLED, MIB);
        Buffer back = buffer(ends.client, BufferKind.POOLED, MIB);
        Recorder events = attach(entry(reversedPieces(ends.server, middle, 1021), PUT, GET, REMOTE_OFFSET));

        transfer(reversedPieces(ends.client, source, 3001)).put().get();
        transfer(reversedPieces(ends.client, back, 3001))
                .exactLength(true)
                .get()
                .get();

        assertHolds(back, data);
        assertThat(events.next().length()).isEqualTo(MIB);
        // The source's last piece came first, and went to the sink's last.
        assertThat(middle.bytes().get(MIB - MIB % 1021)).isEqualTo(data[MIB - MIB % 3001]);
    }

    @ParameterizedTest
    @CsvSource({"100, 40", "100000, 5000", "100000, 0"})
    void truncatesAPutThatDoesNotFit(int sent, int room) throws Exception {
        byte[] data = pattern(sent, 4);
        Buffer sink = guarded(ends.server, BufferKind.POOLED, room);
        Recorder events = attach(entry(sink.slice(GUARD, room), PUT, TRUNCATE));

        assertThat(transfer(filled(ends.client, BufferKind.POOLED, data)).put().get())
                .isEqualTo(room);

        assertThat(events.next().requested()).isEqualTo(sent);
        assertHolds(sink, withGuards(Arrays.copyOf(data, room), room));
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 5000})
    void aShortReplyArrivesWholeUnlessTheLengthIsExact(int size) throws Exception {
        byte[] data = pattern(size, 5);
        attach(entry(filled(ends.server, BufferKind.POOLED, data), GET, TRUNCATE, REMOTE_OFFSET));
        Buffer sink = guarded(ends.client, BufferKind.POOLED, 8192);

        assertThat(transfer(sink.slice(GUARD, 8192)).get().get()).isEqualTo(size);
        assertHolds(sink, withGuards(data, 8192));

        Transfer exact = transfer(sink.slice(GUARD, 8192)).exactLength(true);
        assertThat(failureOf(exact, exact.get()).reason()).isEqualTo(Reason.SHORT_REPLY);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 50_000})
    void aDroppedRequestFailsAndLeavesTheConnectionWorking(int size) throws Exception {
        Buffer small = buffer(ends.server, BufferKind.POOLED, size - 1);
        Recorder events = attach(entry(small, PUT, GET));
        Buffer buffer = buffer(ends.client, BufferKind.POOLED, size);
        long dropped = ends.server.counters().dropped();

        Transfer tooLong = transfer(buffer).timeout(BRIEF);
        assertThat(failureOf(tooLong, tooLong.put()).reason()).isEqualTo(Reason.TIMED_OUT);
        Transfer unmatched =
                transfer(buffer).matchBits(bits + 1).exactLength(true).timeout(BRIEF);
        assertThat(failureOf(unmatched, unmatched.get()).reason()).isIn(Reason.TIMED_OUT, Reason.NO_MATCH);

        assertThat(transfer(buffer.slice(0, 3)).put().get()).isEqualTo(3);
        assertThat(events.next().length()).isEqualTo(3);
        assertThat(events.hasEvents()).isFalse();
        assertThat(ends.server.counters().dropped()).isGreaterThan(dropped);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 50_000})
    void aPutNeedsNoAck(int size) throws Exception {
        byte[] data = pattern(size, 6);
        Buffer sink = buffer(ends.server, BufferKind.POOLED, size);
        Recorder events = attach(entry(sink, PUT, NO_ACK));

        assertThat(transfer(filled(ends.client, BufferKind.POOLED, data))
                        .acknowledged(false)
                        .put()
                        .get())
                .isEqualTo(size);

        assertThat(events.next().length()).isEqualTo(size);
        assertHolds(sink, data);
    }

    @Test
    void aRemoteOffsetPlacesTheBytes() throws Exception {
        byte[] data = pattern(20_000, 7);
        Buffer store = buffer(ends.server, BufferKind.POOLED, 100_000);
        Recorder events = attach(entry(store, PUT, GET, REMOTE_OFFSET));
        Buffer back = buffer(ends.client, BufferKind.POOLED, 10_000);

        transfer(filled(ends.client, BufferKind.POOLED, data))
                .remoteOffset(33_333)
                .put()
                .get();
        transfer(back).remoteOffset(43_333).exactLength(true).get().get();

        assertThat(events.next().offset()).isEqualTo(33_333);
        assertHolds(store.slice(33_333, 20_000), data);
        assertHolds(back, Arrays.copyOfRange(data, 10_000, 20_000));
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 50_000})
    void aLazyPortalHoldsAPutUntilAnEntryComes(int size) throws Exception {
        byte[] data = pattern(size, 8);
        CompletableFuture<Long> put = transfer(filled(ends.client, BufferKind.POOLED, data))
                .portal(LAZY_PORTAL)
                .put();
        assertThatThrownBy(() -> put.get(BRIEF.toMillis(), TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);

        Buffer sink = buffer(ends.server, BufferKind.POOLED, size);
        attach(entry(sink, PUT).portal(LAZY_PORTAL)).next();

        assertThat(put.get()).isEqualTo(size);
        assertHolds(sink, data);
    }

    @Test
    void aCancelEndsATransferAndDisturbsNoOther() throws Exception {
        Buffer source = buffer(ends.client, BufferKind.POOLED, MIB);
        Transfer unanswered = transfer(source).matchBits(bits + 1);
        CompletableFuture<Long> outcome = unanswered.put();
        attach(entry(buffer(ends.server, BufferKind.POOLED, MIB), PUT));
        CompletableFuture<Long> other = transfer(source).put();

        unanswered.cancel();

        assertThat(failureOf(unanswered, outcome).reason()).isEqualTo(Reason.CANCELLED);
        assertThat(other.get()).isEqualTo(MIB);
    }

    @ParameterizedTest
    @EnumSource(names = {"POOLED", "HEAP"})
    void farMoreTransfersThanCreditsCrossBothWays(BufferKind kind) throws Exception {
        int count = 120;
        int stride = 8000;
        byte[] data = pattern(count * stride, 9);
        Random random = new Random(10);
        List<CompletableFuture<Long>> outcomes = new ArrayList<>();
        List<Buffer> sinks = new ArrayList<>();
        for (Ends way : List.of(
                ends,
                new Ends(
                        /* client= */ ends.server,
                        /* clientNid= */ ends.serverNid,
                        /* server= */ ends.client,
                        /* serverNid= */ ends.clientNid))) {
            long wayBits = bits + 2L * sinks.size();
            Buffer near = filled(way.client, kind, data);
            Buffer far = buffer(way.server, kind, data.length);
            Buffer fetched = buffer(way.server, kind, data.length);
            attach(way.server
                    .newMatchEntry()
                    .portal(PORTAL)
                    .matchBits(wayBits)
                    .buffer(far)
                    .options(PUT, REMOTE_OFFSET));
            attach(way.client
                    .newMatchEntry()
                    .portal(PORTAL)
                    .matchBits(wayBits + 1)
                    .buffer(near)
                    .options(GET, REMOTE_OFFSET));

            for (int at = 0, length; at < data.length; at += length) {
                length = Math.min(data.length - at, 1 + random.nextInt(2 * stride));
                outcomes.add(way.client
                        .newTransfer()
                        .to(way.serverNid)
                        .portal(PORTAL)
                        .matchBits(wayBits)
                        .timeout(PATIENCE)
                        .remoteOffset(at)
                        .buffer(near, at, length)
                        .put());
                outcomes.add(way.server
                        .newTransfer()
                        .to(way.clientNid)
                        .portal(PORTAL)
                        .matchBits(wayBits + 1)
                        .timeout(PATIENCE)
                        .remoteOffset(at)
                        .buffer(fetched, at, length)
                        .exactLength(random.nextBoolean())
                        .get());
            }
            sinks.addAll(List.of(far, fetched));
        }

        assertThat(outcomes.stream().mapToLong(CompletableFuture::join).sum()).isEqualTo(4L * data.length);
        sinks.forEach(sink -> assertHolds(sink, data));
    }

    @Test
    void pingAndDiscoveryListThePeersNids() throws Exception {
        assertThat(ends.client.ping(ends.serverNid, PATIENCE).get().nids()).isEqualTo(ends.server.nids());
        assertThat(ends.server.ping(ends.serverNid, PATIENCE).get().nids()).isEqualTo(ends.server.nids());

        PeerInfo discovered = ends.client.discover(ends.serverNid, PATIENCE).get();

        assertThat(discovered.primaryNid()).isEqualTo(ends.serverNid);
        assertThat(discovered.isMultiRail()).isEqualTo(ends.client != ends.server);
    }

    private Transfer transfer(Buffer buffer) {
        return ends.client
                .newTransfer()
                .to(ends.serverNid)
                .portal(PORTAL)
                .matchBits(bits)
                .buffer(buffer)
                .timeout(PATIENCE);
    }

    private MatchEntry entry(Buffer buffer, MatchOption... options) {
        return ends.server
                .newMatchEntry()
                .portal(PORTAL)
                .matchBits(bits)
                .buffer(buffer)
                .options(options);
    }

    private Recorder attach(MatchEntry entry) {
        Recorder recorder = new Recorder();
        entry.attach(recorder);

        cleanUp.add(() -> {
            entry.unlink();
            recorder.awaitUnlink();
        });
        return recorder;
    }

    private Buffer buffer(Node node, BufferKind kind, int length) throws LnetException {
        Buffer buffer = kind.make(node.buffers(), length);
        cleanUp.add(buffer);
        return buffer;
    }

    private Buffer filled(Node node, BufferKind kind, byte[] data) throws LnetException {
        Buffer buffer = buffer(node, kind, data.length);
        buffer.bytes().put(data);
        return buffer;
    }

    private Buffer guarded(Node node, BufferKind kind, int length) throws LnetException {
        return filled(node, kind, withGuards(new byte[0], length));
    }

    private static byte[] withGuards(byte[] data, int room) {
        byte[] all = new byte[room + 2 * GUARD];
        Arrays.fill(all, UNTOUCHED);
        System.arraycopy(data, 0, all, GUARD, data.length);
        return all;
    }

    private static Buffer reversedPieces(Node node, Buffer whole, int pieceLength) {
        List<Buffer> pieces = new ArrayList<>();
        for (long at = 0; at < whole.length(); at += pieceLength) {
            pieces.add(0, whole.slice(at, Math.min(pieceLength, whole.length() - at)));
        }
        return node.buffers().gather(pieces);
    }

    private static LnetException failureOf(Transfer transfer, CompletableFuture<Long> outcome) throws Exception {
        Throwable failure = outcome.handle((length, thrown) -> thrown).get();
        assertThat(failure).isInstanceOf(LnetException.class);
        transfer.whenReleased().get();
        return (LnetException) failure;
    }
}
