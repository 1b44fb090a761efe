package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Listing;
import io.jlnet.lnet.NetConfig;
import org.junit.jupiter.api.Test;

class ListingsTest extends LinkFixture {
    @Test
    void linesAreLctls() throws Exception {
        start(NetConfig.of(PEER));
        start();
        us.put(PEER, 4);
        network.settle();

        assertThat(us.link.connections())
                .extracting(Listing::line)
                .containsExactly(
                        "12345-10.0.0.3@tcp   C[0]10.0.0.2->10.0.0.3:988 87040/131072 nonagle",
                        "12345-10.0.0.3@tcp   I[0]10.0.0.2->10.0.0.3:988 87040/131072 nonagle",
                        "12345-10.0.0.3@tcp   O[0]10.0.0.2->10.0.0.3:988 87040/131072 nonagle");
        assertThat(us.link.peers())
                .extracting(Listing::line)
                .containsExactly("12345-10.0.0.3@tcp   [1]10.0.0.2->10.0.0.3:988 #3");
    }

    @Test
    void fieldsAndDetailsGiveTheFactsByName() throws Exception {
        start();
        connect(3, CONTROL).send(Bytes.put(PEER, US, 1, 0));
        us.put(PEER, 4);
        network.advanceMillis(2500);

        Listing row = us.link.connections().get(0);
        assertThat(row.fields())
                .hasToString("{peer=10.0.0.3@tcp, local_address=10.0.0.2, remote_address=10.0.0.3, remote_port=1023,"
                        + " type=control, tx_buffer_size=87040, rx_buffer_size=131072, nagle=false}");
        assertThat(row.details())
                .hasToString("{state=established, age_seconds=2, tx_bytes=100, rx_bytes=97, queued=0, version=3,"
                        + " last_error=none}");
    }
}
