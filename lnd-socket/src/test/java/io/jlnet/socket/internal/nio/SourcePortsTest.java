package io.jlnet.socket.internal.nio;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SourcePortsTest {
    private static final InetAddress US = Nid.parse("10.0.0.1@tcp").inetAddress();
    private static final Endpoint PEER = Endpoint.of(Nid.parse("10.0.0.2@tcp"), 988);
    private static final Endpoint OTHER = Endpoint.of(Nid.parse("10.0.0.3@tcp"), 988);

    private final SourcePorts ports = new SourcePorts();

    @Test
    void offersOnlyPortsThatAreFreeTowardsThePeerAndNeverTheAcceptPort() {
        List<Integer> offered = new ArrayList<>();
        for (int i = 0; i < 511; i++) {
            offered.add(ports.next(US, PEER, 1024));
            ports.take(new Endpoint(US, offered.get(i)), PEER);
        }

        assertThat(offered)
                .startsWith(1023, 1022)
                .endsWith(512)
                .doesNotHaveDuplicates()
                .doesNotContain(988);
        assertThat(ports.next(US, PEER, 1024)).isEqualTo(SourcePorts.NONE);
        assertThat(ports.next(US, OTHER, 1024)).isEqualTo(1023);
        assertThat(ports.next(OTHER.address(), PEER, 1024)).isEqualTo(1023);

        ports.release(new Endpoint(US, 1000), PEER);
        assertThat(ports.next(US, PEER, 1024)).isEqualTo(1000);
        assertThat(ports.next(US, PEER, 1000)).isEqualTo(SourcePorts.NONE);
    }
}
