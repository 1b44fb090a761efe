package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.protocol.wire.MessageType;
import org.junit.jupiter.api.Test;

class OriginTest extends Fabric {
    private final TestNode a = node(A);

    @Test
    void aConnectionThatOutlivesItsPeersRecordCountsOnTheNewOne() {
        InboundSource connection = a.link().host.inboundsFrom(B);
        receiveUnmatched(connection);
        receiveUnmatched(connection);
        assertThat(a.engine.peers.find(B).statistics.dropped().messages()).isEqualTo(2);

        a.run(() -> a.engine.peers.forget(a.engine.peers.find(B)));
        receiveUnmatched(connection);
        assertThat(a.engine.peers.find(B).statistics.dropped().messages()).isOne();
    }

    private void receiveUnmatched(InboundSource connection) {
        a.run(() -> {
            Inbound message = connection.next();
            message.header.copyFrom(header(MessageType.PUT, B, A));
            message.submit((resumed, verdict) -> {});
            message.finish(null);
        });
    }
}
