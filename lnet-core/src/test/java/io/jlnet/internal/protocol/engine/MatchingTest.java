package io.jlnet.internal.protocol.engine;

import static io.jlnet.lnet.MatchOption.FALLBACK;
import static io.jlnet.lnet.MatchOption.FIRST;
import static io.jlnet.lnet.MatchOption.GET;
import static io.jlnet.lnet.MatchOption.NO_ACK;
import static io.jlnet.lnet.MatchOption.PUT;
import static io.jlnet.lnet.MatchOption.REMOTE_OFFSET;
import static io.jlnet.lnet.MatchOption.RETAIN;
import static io.jlnet.lnet.MatchOption.TRUNCATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchingTest extends Fabric {
    private final TestNode a = node(A, A2);
    private final TestNode b = node(B);

    @Test
    void aFallbackTakesOnlyWhatNoOtherEntryAccepts() {
        List<String> order = new ArrayList<>();
        b.entry(0, PUT, FALLBACK, FIRST).ignoreBits(-1).attach(event -> order.add("fallback"));
        b.entry(0, PUT).matchBits(7).threshold(1).attach(event -> order.add("exact"));
        b.entry(0, PUT).ignoreBits(-1).threshold(1).attach(event -> order.add("wild"));
        IntStream.range(0, 3).forEach(i -> put(a.transfer(B, 0).matchBits(7)));
        assertThat(order).containsExactly("wild", "exact", "fallback");
    }

    @Test
    void triesIgnoreBitsThenFirstThenInOrderHoweverManyThereAre() {
        List<String> order = new ArrayList<>();
        b.entry(0, PUT).matchBits(7).threshold(1).attach(event -> order.add("early"));
        b.entry(0, PUT).matchBits(7).threshold(1).attach(event -> order.add("late"));
        b.entry(0, PUT, FIRST).matchBits(7).threshold(1).attach(event -> order.add("first"));
        b.entry(0, PUT).matchBits(4).ignoreBits(3).threshold(1).attach(event -> order.add("wild"));
        b.entry(0, PUT).matchBits(8).ignoreBits(3).attach(event -> order.add("other bits"));
        b.entry(0, GET, FIRST).matchBits(7).attach(event -> order.add("other operation"));
        b.entry(0, PUT).portal(63).matchBits(7).attach(event -> order.add("other portal"));
        IntStream.range(100, 200)
                .forEach(bits -> b.entry(0, PUT).matchBits(bits).attach(event -> order.add("filler")));
        IntStream.range(0, 5).forEach(i -> put(a.transfer(B, 0).matchBits(7)));
        assertThat(order).containsExactly("wild", "first", "early", "late");
        assertThat(b.engine.statistics.counters().dropped()).isOne();
    }

    @Test
    void movesBytesWithinThePartsThatWereNamed() {
        byte[] target = new byte[8];
        byte[] sink = new byte[5];
        Events events = attach(b.entry(0, PUT, GET, REMOTE_OFFSET).buffer(b.buffer(target), 2, 5));
        put(a.transfer(B, 0).buffer(a.buffer(new byte[] {1, 2, 3, 4}), 1, 3).remoteOffset(1))
                .assertEnded("moved 3");
        get(a.transfer(B, 0).buffer(a.buffer(sink), 1, 2).remoteOffset(2)).assertEnded("moved 2");
        assertThat(target).containsExactly(0, 0, 0, 2, 3, 4, 0, 0);
        assertThat(sink).containsExactly(0, 3, 4, 0, 0);
        assertThat(events.heard).containsExactly("put 1+3", "get 2+2");
    }

    @Test
    void runsItsOwnOffsetAndDropsWhatIsTooLongWithoutTryingOthers() {
        Events events = attach(b.entry(10, PUT));
        Events roomy = attach(b.entry(100, PUT));
        IntStream.of(4, 4, 4, 2).forEach(length -> put(a.transfer(B, length).remoteOffset(1)));
        assertThat(events.heard).containsExactly("put 0+4", "put 4+4", "put 8+2");
        assertThat(roomy.heard).isEmpty();
    }

    @Test
    void truncates() {
        attach(b.entry(10, PUT, GET, TRUNCATE, REMOTE_OFFSET));
        put(a.transfer(B, 20).remoteOffset(3)).assertEnded("moved 7");
        get(a.transfer(B, 20)).assertEnded("moved 10");
        get(a.transfer(B, 20).remoteOffset(10)).assertEnded("moved 0");
        get(a.transfer(B, 20).exactLength(true)).assertEnded("SHORT_REPLY at RESPONSE");
    }

    @ParameterizedTest
    @ValueSource(longs = {11, 0x7fffffffL, 0x80000000L, 0xffffffffL})
    void dropsAnOffsetBeyondTheBuffer(long offset) {
        Events events = attach(b.entry(10, PUT, GET, TRUNCATE, REMOTE_OFFSET));
        put(a.transfer(B, 1).remoteOffset(offset));
        get(a.transfer(B, 0).remoteOffset(offset));
        assertThat(events.heard).isEmpty();
        assertThat(b.engine.statistics.counters().dropped()).isEqualTo(2);
    }

    @Test
    void neverRepliesWithMoreThanTheMtu() {
        Events events = attach(b.entry(Node.MTU + 1, GET, TRUNCATE));
        Header request = header(MessageType.GET, A, B);
        request.length = -1;
        b.link().offer(A, request, 0);
        assertThat(events.heard).containsExactly("get 0+" + Node.MTU);
    }

    @Test
    void unlinksAtItsThresholdAndStartsAfreshWhenAttachedAgain() {
        MatchEntry entry = b.entry(10, PUT).threshold(2);
        for (int round = 0; round < 2; round++) {
            Events events = attach(entry);
            IntStream.range(0, 3).forEach(i -> put(a.transfer(B, 1)));
            assertThat(events.heard).containsExactly("put 0+1", "put 1+1", "unlink");
        }
    }

    @Test
    void isUsedUpWhenLessThanTheMaximumSizeIsLeft() {
        Events events = attach(b.entry(10, PUT).maxSize(4));
        IntStream.of(5, 4, 2, 1, 1).forEach(length -> put(a.transfer(B, length)));
        assertThat(events.heard).containsExactly("put 0+4", "put 4+2", "put 6+1", "unlink");
    }

    @Test
    void staysInactiveWhenRetained() {
        MatchEntry entry = b.entry(10, PUT, RETAIN).threshold(1);
        Events retained = attach(entry);
        Events next = attach(b.entry(10, PUT));
        put(a.transfer(B, 1));
        put(a.transfer(B, 2));
        assertThat(retained.heard).containsExactly("put 0+1");
        assertThat(next.heard).containsExactly("put 0+2");
        b.run(entry::unlink);
        assertThat(retained.heard).containsExactly("put 0+1", "unlink");
    }

    @Test
    void acknowledgesOnlyIfBothSidesWant() {
        attach(b.entry(0, PUT, NO_ACK).matchBits(1));
        attach(b.entry(0, PUT));
        assertThat(put(a.transfer(B, 0).matchBits(1)).heard).isEmpty();
        put(a.transfer(B, 0).acknowledged(false)).assertEnded("moved 0");
        assertThat(b.link().sent).isEmpty();
        assertThat(b.engine.statistics.counters().received()).isEqualTo(2);
    }

    @Test
    void filtersByAnyNidOfThePeerAndByPid() {
        List<Nid> seen = new ArrayList<>();
        Events otherPid = attach(b.entry(0, PUT).from(A, 77));
        b.entry(0, PUT).from(A, Node.PID).attach(event -> seen.addAll(List.of(event.initiator(), event.source())));
        put(a.transfer(B, 0).from(A2));
        assertThat(seen).isEmpty();
        b.run(() -> b.engine.peers.merge(A2, List.of(A, A2)));
        put(a.transfer(B, 0).from(A2));
        put(node(C).transfer(B, 0));
        assertThat(seen).containsExactly(A, A2);
        assertThat(otherPid.heard).isEmpty();
    }

    @Test
    void unlinkWaitsForRequestsUnderWay() {
        MatchEntry entry = b.entry(10, PUT, GET);
        Events events = attach(entry);
        b.link().holdSends = true;
        get(a.transfer(B, 2));
        b.link().holdPayloads = true;
        put(a.transfer(B, 3));
        b.run(entry::unlink);
        assertThat(events.heard).isEmpty();
        b.run(() -> b.link().cut(A, LOST));
        b.run(() -> b.link().waiting.remove().failed(LOST, true));
        assertThat(events.heard).containsExactly("put 2+3 CONNECTION_LOST", "get 0+2 CONNECTION_LOST", "unlink");
    }

    @Test
    void anUnlinkEndsOnlyTheAttachThatItFollows() {
        MatchEntry entry = b.entry(0, PUT);
        Events early = new Events();
        entry.attach(early);
        entry.unlink();
        entry.unlink();
        settle();
        entry.unlink();
        Events later = attach(entry);
        put(a.transfer(B, 0));
        assertThat(early.heard).containsExactly("unlink");
        assertThat(later.heard).containsExactly("put 0+0");
    }

    @Test
    void survivesAListenerThatThrowsAndRefusesAnEventThatWasKept() {
        List<MatchEvent> kept = new ArrayList<>();
        b.entry(0, PUT).threshold(1).attach(event -> {
            kept.add(event);
            throw new IllegalStateException("expected by the test");
        });
        b.expectedExceptions = 1;
        put(a.transfer(B, 0)).assertEnded("moved 0");
        assertThat(b.engine.entries.active()).isZero();
        assertThatThrownBy(kept.get(0)::length).isExactlyInstanceOf(IllegalStateException.class);
    }

    @Test
    void anEntryFromAnotherThreadTakesARequestThatArrivesInTheSameStep() {
        Events events = new Events();
        MatchEntry entry = b.entry(0, PUT);
        b.run(() -> {
            CompletableFuture.runAsync(() -> entry.attach(events), task -> new Thread(task).start())
                    .join();
            b.link().inject(A, header(MessageType.PUT, A, B), ByteBuffer.allocate(0));
            b.link().poll();
        });
        assertThat(events.heard).containsExactly("put 0+0");
    }
}
