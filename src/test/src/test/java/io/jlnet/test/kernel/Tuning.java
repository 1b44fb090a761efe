package io.jlnet.test.kernel;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Module options for one driver and for LNet itself, as a site's modprobe file has them. */
record Tuning(String name, String net, String driverOptions, String lnetOptions) {
    private static final String LONG_TIMEOUTS =
            "lnet_transaction_timeout=90 lnet_retry_count=3 lnet_health_sensitivity=200 accept_port=7988";
    static final String NO_DISCOVERY =
            "lnet_peer_discovery_disabled=1 lnet_retry_count=0 lnet_health_sensitivity=0 lnet_transaction_timeout=20";

    /** Sites' tunings, and the ends of the ranges. Those with the same options for lnet are neighbours, to save loads. */
    static final List<Tuning> ALL = List.of(
            o2ib(
                    "a high-water mark past the depth",
                    "peer_credits=31 peer_credits_hiw=31 concurrent_sends=24 credits=1536 peer_timeout=120"
                            + " fmr_pool_size=1024 fmr_flush_trigger=768",
                    ""),
            o2ib(
                    "a Multi-Rail site",
                    "peer_credits=64 peer_credits_hiw=32 concurrent_sends=128 credits=768 peer_timeout=150"
                            + " map_on_demand=32 fmr_pool_size=1024 fmr_flush_trigger=256",
                    ""),
            o2ib(
                    "Omni-Path",
                    "peer_credits=64 peer_credits_hiw=32 concurrent_sends=128 credits=512 ntx=1024 map_on_demand=256"
                            + " conns_per_peer=4",
                    ""),
            o2ib("the most queue pairs", "conns_per_peer=127", ""),
            tcp("two pairs of sockets", "conns_per_peer=2", ""),
            tcp(
                    "the upper ends",
                    "peer_credits=255 credits=4096 conns_per_peer=127 sock_timeout=600 keepalive=0 keepalive_idle=0"
                            + " min_bulk=2097152 zc_min_payload=2097152 round_robin=0",
                    ""),
            o2ib(
                    "no mapping on demand",
                    "peer_credits=16 peer_credits_hiw=8 concurrent_sends=32 credits=512 map_on_demand=0"
                            + " conns_per_peer=2",
                    LONG_TIMEOUTS),
            o2ib("fewer credits than peer credits", "credits=32 peer_credits=64 peer_credits_hiw=8", LONG_TIMEOUTS),
            o2ib(
                    "the upper ends",
                    "peer_credits=125 peer_credits_hiw=124 concurrent_sends=250 credits=4096 timeout=600 keepalive=0"
                            + " retry_count=7 rnr_retry_count=7 use_privileged_port=0 service=7987",
                    LONG_TIMEOUTS),
            tcp("another port", "credits=1280 tx_buffer_size=0 rx_buffer_size=0 skip_mr_route_setup=1", LONG_TIMEOUTS),
            o2ib(
                    "the lower ends and low ports only",
                    "peer_credits=1 peer_credits_hiw=1 concurrent_sends=1 credits=8 peer_timeout=0 timeout=10"
                            + " keepalive=1 rnr_retry_count=0 ib_mtu=1024 require_privileged_port=1",
                    NO_DISCOVERY),
            tcp(
                    "the lower ends and checksums",
                    "peer_credits=1 credits=1 peer_timeout=0 sock_timeout=10 keepalive=1 keepalive_idle=1"
                            + " keepalive_intvl=1 min_bulk=0 zc_min_payload=0 nonblk_zcack=0 nagle=1 eager_ack=1"
                            + " tx_buffer_size=65536 rx_buffer_size=65536 enable_csum=1",
                    NO_DISCOVERY));

    private static Tuning o2ib(String name, String driverOptions, String lnetOptions) {
        return new Tuning(name, "o2ib", driverOptions, lnetOptions);
    }

    private static Tuning tcp(String name, String driverOptions, String lnetOptions) {
        return new Tuning(name, "tcp", driverOptions, lnetOptions);
    }

    /** Returns the same options as a modprobe file, which jlnet reads too. */
    String asFile() {
        return "options lnet networks=%s(eth0) %s\noptions %s %s\n"
                .formatted(net, lnetOptions, KernelLnet.driverOf(net), driverOptions);
    }

    /** Returns jlnet's defaults, but for the ports, on which all nodes must agree. */
    Tuning defaults() {
        return new Tuning(
                "defaults",
                net,
                net.equals("o2ib") ? "service=" + value("service", 987) : "credits=256",
                "accept_port=" + value("accept_port", 988));
    }

    /** Returns the depth that o2ib offers. */
    int depth() {
        return Math.min(Math.max(8, value("peer_credits", 8)), value("credits", 256));
    }

    int value(String option, int fallback) {
        Matcher found = Pattern.compile("\\b" + option + "=(\\d+)").matcher(driverOptions + " " + lnetOptions);
        return found.find() ? Integer.parseInt(found.group(1)) : fallback;
    }

    @Override
    public String toString() {
        return net + ", " + name;
    }
}
