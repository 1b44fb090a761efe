package io.jlnet.internal.ops.control.commands;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.routing.RouterPool;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code set}, {@code global show} and {@code routing show}. */
public final class SettingCommands {

    private SettingCommands() {}

    public static Reply set(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("name", "value");
        String name = request.text("name");
        for (Setting setting : Setting.values()) {
            if (setting.key().equals(name)) {
                long value = setting.check(value(request));
                node.administer(admin -> admin.set(setting, value));
                return Reply.DONE;
            }
        }
        for (InertSetting setting : InertSetting.values()) {
            if (setting.key().equals(name)) {
                return setting.check(value(request)) == setting.shown
                        ? Reply.DONE
                        : Reply.warning(List.of(name + " has no effect: " + setting.why));
            }
        }
        throw new IllegalArgumentException("there is no setting '" + name + "'; see 'set --help'");
    }

    private static long value(Request request) {
        String value = request.text("value");
        if (!value.matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException(
                    request.text("name") + " takes a whole number of 0 or more, not '" + value + "'");
        }
        return Long.parseLong(value);
    }

    public static Reply showGlobal(ManagedNode node, Request request) {
        request.allowOnly("verbose");
        return Reply.of(Tree.of("global", node.inspect(admin -> global(admin, node.driverSettings()))));
    }

    /** In lnetctl's order, and then the settings that it does not show. */
    private static Map<String, Object> global(Admin admin, DriverSettings drivers) {
        Map<String, Object> tree = Tree.of();
        put(tree, InertSetting.NUMA_RANGE, InertSetting.MAX_INTERFACES);
        tree.put("max_intf", InertSetting.MAX_INTERFACES.shown);
        put(tree, admin, EnumSet.range(Setting.DISCOVERY, Setting.RECOVERY_INTERVAL));
        put(tree, InertSetting.ROUTER_SENSITIVITY);
        tree.put("lnd_timeout", drivers.timeout().toSeconds());
        put(tree, InertSetting.RESPONSE_TRACKING, InertSetting.RECOVERY_LIMIT);
        put(tree, admin, EnumSet.range(Setting.MAX_RECOVERY_PING_INTERVAL, Setting.CHECK_ROUTERS_BEFORE_USE));
        put(tree, admin, EnumSet.of(Setting.SOCK_TIMEOUT, Setting.O2IB_TIMEOUT));
        put(tree, admin, Setting.limits());
        Stream.of(StartOption.values())
                .filter(option -> option != StartOption.PORT || !option.isDefaultIn(drivers))
                .forEach(option -> tree.put(option.key(), option.of(drivers)));
        return tree;
    }

    private static void put(Map<String, Object> tree, Admin admin, Set<Setting> settings) {
        settings.forEach(setting -> tree.put(setting.key(), admin.get(setting)));
    }

    private static void put(Map<String, Object> tree, InertSetting... settings) {
        Stream.of(settings).forEach(setting -> tree.put(setting.key(), setting.shown));
    }

    public static Reply showRouting(ManagedNode node, Request request) {
        request.allowOnly("verbose");
        return Reply.of(node.inspect(SettingCommands::routing));
    }

    private static Map<String, Object> routing(Admin admin) {
        Map<Setting, CreditStatus> credits = admin.router().pools();
        Map<String, Object> pools = Tree.of(
                "tiny", pool(0, credits.get(Setting.TINY_BUFFERS)),
                "small", pool(1, credits.get(Setting.SMALL_BUFFERS)),
                "large", pool(Node.MTU / RouterPool.SMALL, credits.get(Setting.LARGE_BUFFERS)));
        long enabled = admin.get(Setting.ROUTING);
        Map<String, Object> enable = Tree.of("enable", enabled);
        return Tree.of(
                "routing",
                enabled == 0 ? List.of(enable) : List.of(Tree.of("cpt[0]", pools), enable),
                "buffers",
                Tree.of(
                        "tiny", admin.get(Setting.TINY_BUFFERS),
                        "small", admin.get(Setting.SMALL_BUFFERS),
                        "large", admin.get(Setting.LARGE_BUFFERS)));
    }

    private static Map<String, Object> pool(int pages, @Nullable CreditStatus pool) {
        CreditStatus credits = requireNonNull(pool);
        return Tree.of(
                "npages", pages,
                "nbuffers", credits.max(),
                "credits", credits.available(),
                "mincredits", credits.lowest());
    }
}
