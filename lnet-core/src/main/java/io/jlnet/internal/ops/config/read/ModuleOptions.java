package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What each option of LNet's modules means here, from 2.10 to 2.17. */
final class ModuleOptions {
    private static final String INERT_IN_LNET = """
            accept_backlog accept_port_bulk accept_timeout auto_down config_on_load cpu_npartitions cpu_pattern
            dead_router_check_interval enable_sysctl_setup live_router_check_interval local_nid_dist_zero
            lock_prim_nid portal_rotor rnet_htable_size use_tcp_bonding""";
    private static final String INERT_IN_O2IB = """
            cksum dev_failover ib_mtu keepalive nscheds rnr_retry_count
            use_fastreg_gaps use_privileged_port wrq_sge""";
    private static final String INERT_IN_TCP = """
            backoff_init backoff_max eager_ack enable_csum enable_irq_affinity inject_csum_error keepalive
            keepalive_count keepalive_idle keepalive_intvl max_reconnectms min_bulk min_reconnectms nagle nconnds
            nconnds_max nonblk_zcack nscheds protocol round_robin rx_buffer_size
            tx_buffer_size typed_conns zc_min_payload zc_recv zc_recv_min_nfrags""";

    private final ConfigBuilder builder;
    private final Consumer<Value> deferred;

    /** The options that name nets and routes go to {@code deferred}, since only the last of each counts. */
    ModuleOptions(ConfigBuilder builder, Consumer<Value> deferred) {
        this.builder = builder;
        this.deferred = deferred;
    }

    Map<String, Map<String, Consumer<Value>>> byModule() {
        return Map.of("lnet", lnet(), "ko2iblnd", o2ib(), "ksocklnd", tcp());
    }

    private Map<String, Consumer<Value>> lnet() {
        Map<String, Consumer<Value>> options = inert(INERT_IN_LNET);
        Stream.of("networks", "ip2nets", "routes").forEach(name -> options.put(name, deferred));
        for (Setting setting : EnumSet.range(Setting.DROP_ASYM_ROUTE, Setting.MAX_RECOVERY_PING_INTERVAL)) {
            options.put("lnet_" + setting.key(), value -> builder.set(setting, value));
        }
        for (Setting setting : EnumSet.range(Setting.ALIVE_ROUTER_CHECK_INTERVAL, Setting.CHECK_ROUTERS_BEFORE_USE)) {
            options.put(setting.key(), value -> builder.set(setting, value));
        }
        for (Setting setting : Config.BUFFERS) {
            options.put(setting.key().replace("_", "_router_"), value -> builder.set(setting, value));
        }
        for (InertSetting setting : InertSetting.values()) {
            String name = switch (setting) {
                case MAX_INTERFACES -> "lnet_interfaces_max";
                case ROUTER_SENSITIVITY -> "router_sensitivity_percentage";
                default -> "lnet_" + setting.key();
            };
            options.put(name, value -> builder.set(setting, value));
        }
        options.put("lnet_peer_discovery_disabled", value -> builder.set(Setting.DISCOVERY, value.with(!value.isOn())));
        options.put(
                "forwarding",
                value -> builder.set(Setting.ROUTING, value.with(!value.text().isEmpty() && value.isOn())));
        options.put("accept", value -> builder.set(StartOption.ACCEPT, value));
        options.put("accept_port", this::acceptPort);
        options.put(
                "peer_buffer_credits",
                value -> Stream.of(Net.TCP, Net.O2IB)
                        .forEach(driver -> builder.defaultsOf(driver).putIfAbsent(Tunable.PEER_BUFFER_CREDITS, value)));
        return options;
    }

    /** The module's default is {@code secure} on any port, and ours only on a low one. */
    private void acceptPort(Value port) {
        builder.set(StartOption.ACCEPT_PORT, port);
        if (port.number() >= DriverSettings.FIRST_HIGH_PORT) {
            builder.config.startOptions.putIfAbsent(StartOption.ACCEPT, port.with("secure"));
        }
    }

    private Map<String, Consumer<Value>> tcp() {
        Map<String, Consumer<Value>> options = driver(Net.TCP, INERT_IN_TCP);
        options.put("skip_mr_route_setup", value -> builder.config.skipsRouteSetup = value.isOn());
        options.put("sock_timeout", value -> builder.set(Setting.SOCK_TIMEOUT, value));
        return options;
    }

    private Map<String, Consumer<Value>> o2ib() {
        Map<String, Consumer<Value>> options = driver(Net.O2IB, INERT_IN_O2IB);
        for (Tunable tunable : EnumSet.range(Tunable.MAP_ON_DEMAND, Tunable.NTX)) {
            options.put(tunable.key(), setter(Net.O2IB, tunable));
        }
        options.put("peer_credits_hiw", setter(Net.O2IB, Tunable.PEERCREDITS_HIW));
        options.put("retry_count", setter(Net.O2IB, Tunable.RETRY_COUNT));
        options.put("service", value -> builder.set(StartOption.SERVICE_PORT, value));
        options.put("require_privileged_port", value -> builder.set(StartOption.REQUIRE_PRIVILEGED_PORT, value));
        options.put("timeout", value -> builder.set(Setting.O2IB_TIMEOUT, value));
        options.put("ipif_name", deferred);
        return options;
    }

    private Map<String, Consumer<Value>> driver(Net driver, String inert) {
        Map<String, Consumer<Value>> options = inert(inert);
        Stream.of(Tunable.values())
                .filter(tunable -> tunable.hasEffectOn(Net.TCP) && tunable != Tunable.IO_THREADS)
                .forEach(tunable -> options.put(tunable.key(), setter(driver, tunable)));
        return options;
    }

    private Consumer<Value> setter(Net driver, Tunable tunable) {
        return value -> builder.defaultsOf(driver).put(tunable, value);
    }

    private Map<String, Consumer<Value>> inert(String names) {
        Map<String, Consumer<Value>> options = new TreeMap<>();
        Stream.of(names.split("\\s+")).forEach(name -> options.put(name, builder.warnings::noEffect));
        return options;
    }
}
