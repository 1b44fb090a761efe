package io.jlnet.internal.ops.config;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The addresses that a file is matched against, as tcp NIDs. A node's interface that is down or has lost its address
 * still counts, so that a file means the same whatever the state of the links.
 */
public final class HostAddresses {
    private final Host host;
    private final List<HostInterface> up;
    private final List<HostInterface> configured;

    /** {@code configured} holds the node's current interfaces. */
    public HostAddresses(Host host, Collection<HostInterface> configured) throws LnetException {
        this.host = host;
        this.up = host.addresses(Net.TCP);
        this.configured = List.copyOf(configured);
    }

    public List<HostInterface> all() {
        Stream<HostInterface> down = configured.stream()
                .filter(this::isDown)
                .map(each -> new HostInterface(Nid.of(each.nid().address(), Net.TCP), each.name(), 0));
        return Stream.concat(up.stream(), down.distinct()).toList();
    }

    /** Returns false for an address that has moved to another interface or been replaced: that is gone, not down. */
    public boolean isDown(HostInterface local) {
        return up.stream().noneMatch(each -> sameAddress(each, local) || sameInterfaceAndFamily(each, local));
    }

    /** Returns whether its interface has another address of the same family. */
    public boolean hasAlternative(HostInterface local) {
        return up.stream().anyMatch(each -> sameInterfaceAndFamily(each, local) && !sameAddress(each, local));
    }

    /**
     * Returns a net's default interface. The choice depends on carriers, so those that the node already has come first.
     */
    public List<HostInterface> first(Net net) {
        List<HostInterface> candidates = all().stream()
                .filter(each -> !each.nid().inetAddress().isLoopbackAddress())
                .toList();
        List<HostInterface> own =
                candidates.stream().filter(each -> isConfigured(net, each)).toList();
        List<HostInterface> pool = own.isEmpty() ? candidates : own;
        Stream<HostInterface> ready = pool.stream().filter(this::isReady).limit(1);
        List<HostInterface> chosen = Stream.concat(ready, own.stream().filter(each -> !isReady(each)))
                .toList();
        return chosen.isEmpty() ? pool.stream().limit(1).toList() : chosen;
    }

    private boolean isReady(HostInterface address) {
        return !isDown(address) && host.isReady(address);
    }

    /**
     * Returns the first candidate that is up, and keeps the net's interfaces that are down: one may have been the
     * first.
     */
    public List<HostInterface> first(Net net, List<HostInterface> candidates) {
        List<HostInterface> chosen = new ArrayList<>(candidates.stream()
                .filter(each -> isConfigured(net, each) && isDown(each))
                .toList());
        candidates.stream()
                .filter(each -> !isDown(each))
                .findFirst()
                .filter(first -> chosen.isEmpty() || isConfigured(net, first))
                .ifPresent(first -> chosen.add(0, first));
        return chosen;
    }

    private boolean isConfigured(Net net, HostInterface address) {
        return configured.stream().anyMatch(each -> each.nid().net().equals(net) && sameAddress(each, address));
    }

    private static boolean sameAddress(HostInterface one, HostInterface other) {
        return Arrays.equals(one.nid().address(), other.nid().address());
    }

    private static boolean sameInterfaceAndFamily(HostInterface one, HostInterface other) {
        return one.name().equals(other.name())
                && one.nid().isLarge() == other.nid().isLarge();
    }
}
