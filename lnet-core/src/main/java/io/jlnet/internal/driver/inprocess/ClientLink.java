package io.jlnet.internal.driver.inprocess;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's interface on a {@link Fabric}. As with the real drivers, gateways know it by its address's plain NID. */
final class ClientLink implements Link {
    private final InProcessLink asClient;
    private final InProcessLink asPlainNid;
    private final LinkHost host;
    private final List<Outbound> awaitingClaim = new ArrayList<>();

    ClientLink(InProcessLink asClient, InProcessLink asPlainNid, LinkHost host) {
        this.asClient = asClient;
        this.asPlainNid = asPlainNid;
        this.host = host;
    }

    @Override
    public void start() {
        asClient.start();
    }

    private InProcessLink linkTo(Nid peer) {
        return asPlainNid.isConnectedTo(peer)
                        || (!asClient.isConnectedTo(peer) && peer.isPlain() && host.routesWith(peer))
                ? asPlainNid
                : asClient;
    }

    @Override
    public void send(Outbound message) {
        InProcessLink link = linkTo(message.peer);
        if (link == asClient || (link.hasJoined() && link.isConnectedTo(message.peer))) {
            link.send(message);
        } else {
            awaitingClaim.add(message);
            host.claimPlainNid(this::onClaimed);
        }
    }

    private void onClaimed(@Nullable Fault holder) {
        if (holder == null && !asPlainNid.hasJoined() && !awaitingClaim.isEmpty()) {
            asPlainNid.start();
        }
        for (Outbound message : takeWaiting()) {
            if (holder == null) {
                linkTo(message.peer).send(message);
            } else {
                message.failed(PortRequest.plainNidTaken(asClient.nid, message.peer, holder.detail()), false);
            }
        }
    }

    private List<Outbound> takeWaiting() {
        List<Outbound> all = List.copyOf(awaitingClaim);
        awaitingClaim.clear();
        return all;
    }

    @Override
    public boolean knowsPorts(Nid peer) {
        return linkTo(peer) == asClient;
    }

    @Override
    public List<Nid> plainNidUsers() {
        return asPlainNid.connectedPeers();
    }

    @Override
    public boolean withdraw(Outbound message) {
        return awaitingClaim.remove(message);
    }

    @Override
    public void disconnect(Nid peer, Fault why) {
        linkTo(peer).disconnect(peer, why);
    }

    @Override
    public @Nullable Fault waitReason(Nid peer) {
        return linkTo(peer).waitReason(peer);
    }

    @Override
    public boolean carriesOwnTraffic() {
        return false;
    }

    @Override
    public List<Listing> connections() {
        return Stream.concat(asClient.connections().stream(), asPlainNid.connections().stream())
                .toList();
    }

    @Override
    public List<Listing> peers() {
        return connections();
    }

    @Override
    public void close(Runnable done) {
        Fault why = new Fault(Reason.SHUT_DOWN, asClient.nid + " has been shut down");
        takeWaiting().forEach(message -> message.failed(why, false));
        asPlainNid.close(() -> asClient.close(done));
    }
}
