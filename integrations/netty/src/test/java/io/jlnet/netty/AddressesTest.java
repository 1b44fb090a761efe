package io.jlnet.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("AddressSelection") // They are literals.
class AddressesTest {
    private static List<Nid> nids(String text) {
        return Stream.of(text.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .map(Nid::parse)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 10.0.0.2:9001@tcp",
        "10.0.0.1:7000@o2ib, 10.0.0.2:9001@o2ib",
        "10.0.0.1:7000@o2ib 10.0.0.1:7000@tcp1, 10.0.0.2:9001@tcp1",
        "10.0.0.1:c5e1f07a93b42@tcp, 10.0.0.2:9001@tcp",
        "10.0.0.1@o2ib2, 10.0.0.2@o2ib2"
    })
    void theClientsNodeDecidesWhichNidAnAddressIs(String own, String server) {
        assertThat(Addresses.nidOf(new InetSocketAddress("10.0.0.2", 9001), nids(own)))
                .isEqualTo(Nid.parse(server));
    }

    @Test
    void aPeerWhoseNidHoldsNoIpAddressHasTheWildcard() {
        assertThat(Addresses.of(Nid.of(new byte[8], Net.TCP), 7)).isEqualTo(new InetSocketAddress(7));
    }

    @ParameterizedTest
    @CsvSource({
        "0.0.0.0, '', is a client",
        "10.0.0.9, 10.0.0.1@tcp, is no address of the node",
        "127.0.0.1, 127.0.0.1@tcp 10.0.0.1@tcp, loopback alone"
    })
    void aBindThatCannotHoldIsRefused(String host, String own, String why) {
        assertThatThrownBy(() -> Addresses.listeningAt(InetAddress.getByName(host), nids(own)))
                .isInstanceOf(BindException.class)
                .hasMessageContaining(why);
    }

    @Test
    void servicesShareAHostAndTheirClientNamesNoInterface() throws Exception {
        try (Node second = NodePair.withFreePort();
                NodePair pair = NodePair.onLoopback("nio")) {
            for (Node node : List.of(pair.server, second)) {
                Recorder atServer = new Recorder();
                ServerBootstrap server = new ServerBootstrap()
                        .group(pair.serverLoop)
                        .channelFactory(LnetChannels.server(node))
                        .childHandler(atServer);
                InetSocketAddress address =
                        new InetSocketAddress("127.0.0.1", node.nids().get(0).port());
                assertThat(server.bind(0).sync().channel().localAddress()).isEqualTo(address);
                assertThat(server.bind(0).sync().channel().localAddress()).isNotEqualTo(address);
                assertThat(server.bind(address).await().cause()).isInstanceOf(BindException.class);

                Channel client = new Bootstrap()
                        .group(pair.clientLoop)
                        .channelFactory(LnetChannels.client(pair.client))
                        .handler(new Recorder())
                        .connect(address)
                        .sync()
                        .channel();
                client.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {42})).sync();
                assertThat(atServer.take(1)).containsExactly(42);
            }
        }
    }
}
