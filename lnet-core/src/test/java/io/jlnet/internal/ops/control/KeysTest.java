package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The keys that lnetctl 2.15 prints, which monitors insist on. Braces list the keys of a map. */
class KeysTest {
    private static final String TRAFFIC = "statistics{send_count,recv_count,drop_count};"
            + "udsp info{net priority,nid priority};sent_stats{put,get,reply,ack,hello};"
            + "received_stats{put,get,reply,ack,hello};dropped_stats{put,get,reply,ack,hello}";

    private static Terminal here;

    @BeforeAll
    static void start() throws LnetException {
        here = new Terminal(new TestNetwork(1), "10.0.0.1@o2ib", "10.1.0.1@tcp");
        here.run("peer add --nid 10.0.0.2@o2ib");
    }

    @AfterAll
    static void stop() {
        here.close();
    }

    private static void assertNumbers(Object tree, String expected) {
        for (String part : expected.split(";", -1)) {
            String[] words = part.split("[{,}]");
            Object inner = words[0].isEmpty() ? tree : Terminal.at(tree, words[0]);
            assertThat(inner).as(part).isInstanceOf(Map.class);
            List<String> keys = List.of(words).subList(1, words.length);
            assertThat(((Map<?, ?>) inner).keySet().stream().map(Object::toString))
                    .containsSubsequence(keys);
            keys.forEach(key -> assertThat(Terminal.at(inner, key)).as(key).isInstanceOf(Long.class));
        }
    }

    @Test
    void netShowHasThemOnEveryInterface() {
        for (int net = 0; net < 3; net++) {
            Map<String, Object> local = here.map("net show --verbose 4", "net", net, "local NI(s)", 0);
            assertNumbers(
                    local,
                    TRAFFIC + ";health stats{fatal_error,health value,interrupts,dropped,aborted,no route,timeouts,"
                            + "error,ping_count,next_ping};tunables{peer_timeout,peer_credits,peer_buffer_credits,"
                            + "credits};{dev cpt}");
            assertThat(local).containsEntry("CPT", "[0]").containsKey("lnd tunables");
        }
        assertNumbers(
                here.get("net show --net o2ib --verbose 1", "net", 0, "local NI(s)", 0),
                "lnd tunables{map_on_demand,concurrent_sends,fmr_pool_size,fmr_flush_trigger,fmr_cache,ntx}");
    }

    @Test
    void peerShow() {
        assertThat(here.get("debug peer --nid 10.0.0.2@o2ib", "peer", 0, "peer state"))
                .isEqualTo(9L);
        assertNumbers(
                here.get("peer show --verbose 4", "peer", 0, "peer ni", 0),
                TRAFFIC + ";{max_ni_tx_credits,available_tx_credits,min_tx_credits,tx_q_num_of_buf,"
                        + "available_rtr_credits,min_rtr_credits,refcount};"
                        + "health stats{health value,dropped,timeout,error,network timeout,ping_count,next_ping}");
    }

    @Test
    void statsShowAndGlobalShow() {
        assertNumbers(
                here.get("stats show"),
                "statistics{msgs_alloc,msgs_max,rst_alloc,errors,send_count,resend_count,response_timeout_count,"
                        + "local_interrupt_count,local_dropped_count,local_aborted_count,local_no_route_count,"
                        + "local_timeout_count,local_error_count,remote_dropped_count,remote_error_count,"
                        + "remote_timeout_count,network_timeout_count,recv_count,route_count,drop_count,send_length,"
                        + "recv_length,route_length,drop_length}");
        assertNumbers(
                here.get("global show"),
                "global{numa_range,max_interfaces,max_intf,discovery,drop_asym_route,retry_count,transaction_timeout,"
                        + "health_sensitivity,recovery_interval,router_sensitivity,lnd_timeout,response_tracking,"
                        + "recovery_limit}");
    }

    /** Scripts grep for {@code nid:}. */
    @Test
    void noAddedKeyEndsInNid() {
        String json = here.run("net show --verbose 4").toJson()
                + here.run("peer show --verbose 4").toJson();
        assertThat(Pattern.compile("\"([^\"]*nid)\":").matcher(json).results().map(key -> key.group(1)))
                .containsOnly("nid", "primary nid");
    }
}
