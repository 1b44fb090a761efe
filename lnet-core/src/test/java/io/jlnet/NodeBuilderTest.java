package io.jlnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.inprocess.Fabric;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NodeBuilderTest {
    private final Fabric fabric = new Fabric(1);
    private final List<NetConfig> resolved = new ArrayList<>();
    private Error brokenHost;
    private int looksUntilThere;

    /** A host with a loopback and two interfaces, of which {@code ib0} has two addresses. */
    private final Host host = new Host() {
        @Override
        public List<HostInterface> addresses(Net net) {
            return Stream.of("127.0.0.1 lo", "10.1.0.5 eth0", "10.2.0.5 ib0", "10.2.1.5 ib0")
                    .map(line -> line.split(" ", -1))
                    .map(words -> new HostInterface(Nid.parse(words[0] + "@" + net), words[1], 0))
                    .toList();
        }

        @Override
        public HostInterface resolve(NetConfig config) throws LnetException {
            resolved.add(config);
            if (brokenHost != null && resolved.size() == 2) {
                throw brokenHost;
            }
            if (looksUntilThere-- > 0) {
                throw new LnetException(Reason.NO_SUCH_INTERFACE, "not there yet");
            }
            return addresses(config.net()).stream()
                    .filter(each -> config.nid() == null
                            ? each.name().equals(config.interfaceName())
                            : each.nid().equals(config.nid()))
                    .findFirst()
                    .orElseThrow(() -> new LnetException(Reason.NO_SUCH_INTERFACE, "no " + config.interfaceName()));
        }

        @Override
        public Claim claim(HostInterface chosen) throws LnetException {
            return fabric.claim(chosen);
        }

        @Override
        public long lockedMemoryLimit() {
            return Long.MAX_VALUE;
        }
    };

    private NodeBuilder builder() {
        return new NodeBuilder(host, fabric::providers);
    }

    private static String nids(NodeBuilder builder) throws LnetException {
        try (Node node = builder.start()) {
            return node.nids().stream().map(Nid::toString).collect(Collectors.joining(" "));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tcp                                   | 10.1.0.5@tcp
            o2ib                                  | 10.2.0.5@o2ib
            o2ib0(ib0), tcp1(eth0)                | 10.2.0.5@o2ib 10.1.0.5@tcp1
            tcp ( eth0 , ib0 )                    | 10.1.0.5@tcp 10.2.0.5@tcp
            lo,tcp(eth0)[0,1] o2ib(ib0[2-3]),     | 10.1.0.5@tcp 10.2.0.5@o2ib
            'tcp(eth0)'                           | 10.1.0.5@tcp
            networks=tcp(eth0)                    | 10.1.0.5@tcp
            options lnet networks="o2ib(ib0),tcp" | 10.2.0.5@o2ib 10.1.0.5@tcp
            """)
    void readsNetworksAsPeopleWriteThem(String networks, String expected) throws LnetException {
        assertThat(nids(builder().networks(networks))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | expected something like
            tcp(eth0            | at 'tcp(eth0'
            tcp()               | no interface in its brackets
            tcp(eth0);o2ib(ib0) | expected something like
            10.1.0.5@tcp        | expected something like
            eth0                | eth0
            """)
    void refusesBadNetworksAtOnce(String networks, String message) {
        assertThatThrownBy(() -> builder().networks(networks))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.2.0.0/16             | 10.2.0.5@o2ib 10.2.1.5@o2ib
            ' 10.2.1.0/24 '         | 10.2.1.5@o2ib
            10.1.0.0/16,10.2.1.0/24 | 10.1.0.5@o2ib 10.2.1.5@o2ib
            10.[1,2].0.*            | 10.1.0.5@o2ib 10.2.0.5@o2ib
            """)
    void choosesAddressesBySubnet(String subnet, String expected) throws LnetException {
        assertThat(nids(builder().subnet(Net.O2IB, subnet))).isEqualTo(expected);
    }

    @Test
    void anEmptySubnetListsWhatThereIs() {
        assertThatThrownBy(builder().subnet(Net.TCP, "10.9.0.0/16")::start)
                .isInstanceOf(LnetException.class)
                .hasMessageContainingAll("10.9.0.0/16", "10.1.0.5 on eth0");
    }

    @Test
    void tuningsReachEveryInterfaceInTheirOrder() throws LnetException {
        nids(builder()
                .networks("tcp")
                .tune(net -> net.withConnsPerPeer(2))
                .net(NetConfig.of(Net.O2IB, "ib0"))
                .tune(net -> net.withConnsPerPeer(net.connsPerPeer() + 1)));
        assertThat(resolved).extracting(NetConfig::connsPerPeer).containsExactly(3, 3);
    }

    @Test
    void refusesImpossibleValuesAtOnce() {
        List<Consumer<NodeBuilder>> mistakes = List.of(
                builder -> builder.acceptPort(0),
                builder -> builder.servicePort(65536),
                builder -> builder.poolBytes(256),
                builder -> builder.drainTime(Duration.ofSeconds(-1)),
                builder -> builder.transportTimeout(Duration.ZERO),
                builder -> builder.subnet(Net.TCP, ""),
                builder -> builder.subnet(Net.TCP, "10.1.0.0/33"),
                builder -> builder.subnet(Net.TCP, "10.1.0.0/16@o2ib"));
        assertThat(mistakes)
                .allSatisfy(mistake -> assertThatThrownBy(() -> mistake.accept(builder()))
                        .isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void waitsForAnInterfaceOnlyWhenAskedTo() throws LnetException {
        NetConfig late = NetConfig.of(Net.TCP, "eth0");
        looksUntilThere = 2;
        assertThatThrownBy(() -> nids(builder().net(late))).hasMessageContaining("not there yet");

        looksUntilThere = 2;
        assertThat(nids(builder().net(late.withWaitTime(Duration.ofMinutes(1)))))
                .isEqualTo("10.1.0.5@tcp");
    }

    @Test
    void aMissingDriverIsNamed() {
        assertThatThrownBy(new NodeBuilder(host, List::of).networks("o2ib")::start)
                .hasFieldOrPropertyWithValue("reason", Reason.NO_DRIVER)
                .hasMessageContaining("lnd-o2ib");
    }

    @ParameterizedTest
    @EnumSource
    void aFailedStartLeavesNothing(Progress mode, @TempDir Path folder) throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        brokenHost = new LinkageError("broken");
        assertThatThrownBy(builder().progress(mode).networks("tcp,o2ib")::start).isSameAs(brokenHost);
        assertThatThrownBy(builder().progress(mode).networks("tcp(eth0,eth9)")::start)
                .hasMessage("no eth9");
        assertThatThrownBy(builder().progress(mode).networks("tcp,tcp")::start)
                .hasFieldOrPropertyWithValue("reason", Reason.NET_EXISTS)
                .hasMessageContaining("10.1.0.5@tcp");
        Path occupied = Files.writeString(folder.resolve("file"), "kept");
        assertThatThrownBy(builder().progress(mode).networks("tcp").controlSocket(occupied)::start)
                .isInstanceOf(LnetException.class);
        assertThat(occupied).hasContent("kept");
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
        assertThat(nids(builder().networks("tcp"))).isEqualTo("10.1.0.5@tcp");
    }
}
