package io.jlnet.test.ports;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A host whose routes and one host name are set by the test. */
final class LookUpHost implements Host {

    /** From a peer's address to the source's. */
    final Map<InetAddress, InetAddress> routes = new ConcurrentHashMap<>();

    final AtomicInteger nameLookUps = new AtomicInteger();
    volatile List<Nid> named = List.of();
    volatile CompletableFuture<Boolean> routesReady = CompletableFuture.completedFuture(true);

    private final ImaginaryHost rest = new ImaginaryHost();

    void route(Nid peer, String source) {
        routes.put(peer.inetAddress(), Nid.parse(source).inetAddress());
    }

    @Override
    public Nid sourceFor(Nid peer) throws LnetException {
        routesReady.join();
        InetAddress source = routes.get(peer.inetAddress());
        return source == null ? Host.super.sourceFor(peer) : Nid.of(source, peer.net());
    }

    @Override
    public List<InetAddress> addressesOf(String name) {
        List<InetAddress> answer = named.stream().map(Nid::inetAddress).toList();
        nameLookUps.incrementAndGet();
        return answer;
    }

    @Override
    public HostInterface resolve(NetConfig config) {
        return rest.resolve(config);
    }

    @Override
    public Claim claim(HostInterface chosen) {
        return rest.claim(chosen);
    }

    @Override
    public long lockedMemoryLimit() {
        return Long.MAX_VALUE;
    }
}
