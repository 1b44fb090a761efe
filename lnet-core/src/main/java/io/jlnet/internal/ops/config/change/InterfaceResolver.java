package io.jlnet.internal.ops.config.change;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.HostAddresses;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the addresses that a file's interfaces mean on this host, and refuses to guess between several. */
final class InterfaceResolver {
    private final Host host;
    private final State present;
    private final List<HostInterface> configured;
    private final HostAddresses addresses;
    private final Warnings warnings;

    InterfaceResolver(Host host, State present, Warnings warnings) throws LnetException {
        this.host = host;
        this.present = present;
        this.configured = present.nets.entrySet().stream()
                .map(each -> new HostInterface(
                        each.getKey(), requireNonNull(each.getValue().interfaceName()), 0))
                .toList();
        this.addresses = new HostAddresses(host, configured);
        this.warnings = warnings;
    }

    /** Returns the entry, or if it names no interface, an entry for each default interface of its net. */
    List<Config.Interface> expandDefault(Config.Interface entry) throws LnetException {
        if (!entry.isDefault()) {
            return List.of(entry);
        }
        List<HostInterface> first = entry.net().isRdma() ? List.of() : addresses.first(entry.net());
        try {
            return first.isEmpty()
                    ? List.of(entry.with(byName(entry).interfaceName(), null))
                    : first.stream().map(each -> entry.with(each.name(), null)).toList();
        } catch (LnetException e) {
            throw entry.location().wrap(e);
        }
    }

    /** For {@code apply}, another address replaces the file's NID only if the node has that address already. */
    HostInterface resolve(Config.Interface entry, boolean applying) throws LnetException {
        Nid nid = entry.nid();
        String name = entry.name();
        if (entry.ambiguity() != null) {
            return substitute(entry, applying);
        }
        try {
            HostInterface found = host.resolve(
                    nid == null
                            ? byName(entry)
                            : name == null
                                    ? NetConfig.of(nid)
                                    : NetConfig.of(nid).withInterface(name));
            return present.nets.containsKey(found.nid())
                    ? found
                    : configured(entry, addresses::isDown).orElse(found);
        } catch (LnetException e) {
            // An interface that has lost its link or its address since it was added still counts.
            Optional<HostInterface> down =
                    configured(entry, each -> e.reason() == Reason.INTERFACE_DOWN || addresses.isDown(each));
            if (down.isPresent()) {
                return down.get();
            }
            if (name == null || !isForeign(entry)) {
                throw entry.location().wrap(e);
            }
            HostInterface own = substitute(entry, applying);
            warnings.add(entry.location(), problemWith(entry) + ", so " + own.nid() + " is used");
            return own;
        }
    }

    private NetConfig byName(Config.Interface entry) throws LnetException {
        return new Networks.Item(entry.net(), entry.name()).resolve(host);
    }

    private Optional<HostInterface> configured(Config.Interface entry, Predicate<HostInterface> wanted) {
        return configured.stream()
                .filter(each -> entry.fits(each.nid(), each.name()))
                .filter(wanted)
                .findFirst();
    }

    /** Returns whether its NID is no address of this host, as in a file that was copied from another. */
    boolean isForeign(Config.Interface entry) {
        Nid nid = entry.nid();
        try {
            if (nid != null) {
                host.resolve(NetConfig.of(nid));
            }
            return false;
        } catch (LnetException e) {
            return e.reason() == Reason.NO_ADDRESS;
        }
    }

    private HostInterface substitute(Config.Interface entry, boolean applying) throws LnetException {
        HostInterface own = onlyAddress(entry);
        if (applying && !present.nets.containsKey(own.nid())) {
            throw refusal(entry, "apply does not take " + own.nid() + " in its place");
        }
        return own;
    }

    /** Returns the address of an entry whose NID is unusable. Throws if its interface has several. */
    HostInterface onlyAddress(Config.Interface entry) throws LnetException {
        Config.Interface byName = entry.with(entry.name(), null);
        HostInterface own = resolve(byName, false);
        Nid nid = entry.nid();
        if (addresses.hasAlternative(own)
                || (nid != null && nid.isLarge() != own.nid().isLarge())
                || configured(byName, each -> !each.nid().equals(own.nid())).isPresent()) {
            throw refusal(entry, own.nid() + " is not the only address that could be meant");
        }
        return own;
    }

    private static LnetException refusal(Config.Interface entry, String why) {
        return entry.location()
                .refusal(Reason.NO_ADDRESS, problemWith(entry) + ", and " + why + ". Correct it, or leave it out");
    }

    private static String problemWith(Config.Interface entry) {
        String ambiguity = entry.ambiguity();
        return ambiguity != null ? ambiguity : entry.nid() + " is not an address of " + entry.name() + " on this host";
    }
}
