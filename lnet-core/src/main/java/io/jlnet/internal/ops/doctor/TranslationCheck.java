package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Net;
import java.util.stream.Stream;

/** Finds a peer whose connections come from another address than that of its NID. */
final class TranslationCheck {
    private TranslationCheck() {}

    static void run(ManagedNode node, PathResult path) {
        // A client is never dialled, and a server with a port is named as it is reached.
        if (!path.remote.isPlain()
                || path.remote.net().type() != Net.TCP.type()
                || !path.source().net().equals(path.remote.net())) {
            return;
        }
        String own = AddressText.of(path.remote.inetAddress());
        node.connections(path.source()).stream()
                .map(Listing::fields)
                .filter(row -> path.remote.toString().equals(row.get("peer")))
                .flatMap(row -> Stream.ofNullable(row.get("remote_address")))
                .filter(address -> !address.equals(own))
                .findFirst()
                .ifPresent(address -> path.addFinding(PeerCause.ADDRESS_TRANSLATED
                        .broken(
                                "the peer connects from another address, so it may be out of reach once its"
                                        + " connections close",
                                "they come from " + address + " and not from " + own + ", as behind NAT",
                                "route " + own + " to this host without translation, or put an LNet router between;"
                                        + " a jlnet peer that only makes calls can be a client (--accept none,"
                                        + " NodeBuilder.dialOnly)")
                        .as(Finding.Severity.WARNING)));
    }
}
