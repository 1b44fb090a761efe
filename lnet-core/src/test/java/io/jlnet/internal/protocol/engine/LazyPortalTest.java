package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LazyPortalTest extends Fabric {
    private final TestNode a = node(A);
    private final TestNode b = node(B);

    @BeforeEach
    void makeLazy() {
        b.run(() -> b.engine.setLazy(PORTAL, true));
    }

    @Test
    void holdsPutsInOrderButNeverAGet() {
        IntStream.of(1, 2, 3).forEach(number -> put(a.transfer(B, 0).headerData(number)));
        get(a.transfer(B, 0));
        assertThat(b.engine.statistics.counters().dropped()).isOne();
        assertThat(attach(b.entry(0, MatchOption.PUT).threshold(1)).headerData).containsExactly(1L);
        // This one is read in the same step as the attach.
        b.link().inject(A, numbered(4), ByteBuffer.allocate(0));
        assertThat(attach(b.entry(0, MatchOption.PUT)).headerData).containsExactly(2L, 3L, 4L);
    }

    @Test
    void whatALinkReadsWhileResumingDoesNotOvertake() {
        IntStream.of(1, 2, 3).forEach(number -> b.link().offer(A, numbered(number), 0));
        b.link().afterResume = () -> {
            b.link().afterResume = () -> {};
            b.link().inject(A, numbered(4), ByteBuffer.allocate(0));
            b.link().receive(b.link().incoming.remove());
        };
        assertThat(attach(b.entry(0, MatchOption.PUT).threshold(2)).headerData).containsExactly(1L, 2L);
        assertThat(attach(b.entry(0, MatchOption.PUT)).headerData).containsExactly(3L, 4L);
    }

    @Test
    void aLinkThatThrowsStrandsNoOtherMessage() {
        IntStream.of(1, 2).forEach(number -> b.link().offer(A, numbered(number), 0));
        b.link().afterResume = () -> {
            b.link().afterResume = () -> {};
            throw new IllegalStateException("expected by the test");
        };
        b.expectedExceptions = 1;
        assertThat(attach(b.entry(0, MatchOption.PUT)).headerData).containsExactly(1L, 2L);
    }

    @Test
    void dropsWhatItHoldsWhenNoLongerLazy() {
        put(a.transfer(B, 0));
        assertThat(b.engine.statistics.counters().dropped()).isZero();
        b.run(() -> b.engine.setLazy(PORTAL, false));
        assertThat(b.engine.statistics.counters().dropped()).isOne();
    }

    @Test
    void forgetsWhatTheLinkGaveUp() {
        put(a.transfer(B, 0));
        b.run(() -> b.link().cut(A, LOST));
        assertThat(attach(b.entry(0, MatchOption.PUT)).heard).isEmpty();
    }

    @Test
    void aHeldLoopbackPutCanBeWithdrawnResumedOrClosed() {
        Transfer first = b.transfer(Nid.LO, 1);
        Outcomes cancelled = put(first);
        Outcomes delivered = put(b.transfer(B, 2));
        Outcomes closed = put(b.transfer(B, 3));
        b.run(first::cancel);
        assertThat(attach(b.entry(9, MatchOption.PUT).threshold(1)).heard).containsExactly("put 0+2", "unlink");
        b.close();
        cancelled.assertEnded("CANCELLED at CONNECT");
        delivered.assertEnded("moved 2");
        closed.assertEnded("SHUT_DOWN at CONNECT");
    }

    private static Header numbered(int number) {
        Header header = header(MessageType.PUT, A, B);
        header.headerData = number;
        return header;
    }
}
