package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * What lustrefs-exporter 0.12.6 requires of the three lnetctl commands that it runs. One missing key or wrong type
 * fails its whole scrape. The text is read back as YAML, since that decides the types.
 */
class ExporterTest {
    private static Terminal here;

    @BeforeAll
    static void start() throws LnetException {
        here = new Terminal(new TestNetwork(1), "10.0.0.1@o2ib", "10.1.0.1@tcp", "2001:db8::1@tcp");
    }

    @AfterAll
    static void stop() {
        here.close();
    }

    private static Object printed(String line, String heading) {
        String text = YamlWriter.write(here.run(line).result());
        return Terminal.at(new Load(LoadSettings.builder().build()).loadFromString(text), heading);
    }

    private static void assertIntegers(Object tree, String keys) {
        for (String key : keys.split(",", -1)) {
            assertThat(Terminal.at(tree, key)).as(key).isInstanceOfAny(Integer.class, Long.class);
        }
    }

    @Test
    void netShow() {
        List<?> nets = (List<?>) printed("net show --verbose 4", "net");
        assertThat(nets).map(net -> Terminal.at(net, "net type")).containsExactly("lo", "o2ib", "tcp");
        assertThat(nets.stream().<Object>flatMap(net -> ((List<?>) Terminal.at(net, "local NI(s)")).stream()))
                .hasSize(4)
                .allSatisfy(ExporterTest::assertInterface);
    }

    private static void assertInterface(Object local) {
        for (String key : List.of("nid", "status", "CPT")) {
            assertThat(Terminal.at(local, key)).as(key).isInstanceOf(String.class);
        }
        assertIntegers(local, "dev cpt");
        assertIntegers(Terminal.at(local, "statistics"), "send_count,recv_count,drop_count");
        for (String key : List.of("sent_stats", "received_stats", "dropped_stats")) {
            assertIntegers(Terminal.at(local, key), "put,get,reply,ack,hello");
        }
        assertIntegers(
                Terminal.at(local, "health stats"), "health value,interrupts,dropped,aborted,no route,timeouts,error");
        assertIntegers(Terminal.at(local, "tunables"), "peer_timeout,peer_credits,peer_buffer_credits,credits");
        if (!Terminal.at(local, "nid").equals("0@lo")) {
            Map<?, ?> names = (Map<?, ?>) Terminal.at(local, "interfaces");
            assertThat(names.keySet()).singleElement().isEqualTo(0);
            assertThat(names.values()).singleElement().isInstanceOf(String.class);
        }
    }

    @Test
    void statsShow() {
        assertIntegers(
                printed("stats show", "statistics"),
                "msgs_alloc,msgs_max,rst_alloc,errors,send_count,resend_count,response_timeout_count,"
                        + "local_interrupt_count,local_dropped_count,local_aborted_count,local_no_route_count,"
                        + "local_timeout_count,local_error_count,remote_dropped_count,remote_error_count,"
                        + "remote_timeout_count,network_timeout_count,recv_count,route_count,drop_count,send_length,"
                        + "recv_length,route_length,drop_length");
    }

    @Test
    void globalShow() {
        assertIntegers(
                printed("global show", "global"),
                "numa_range,max_intf,discovery,drop_asym_route,retry_count,transaction_timeout,health_sensitivity,"
                        + "recovery_interval,router_sensitivity,lnd_timeout,response_tracking,recovery_limit,"
                        + "max_recovery_ping_interval");
    }
}
