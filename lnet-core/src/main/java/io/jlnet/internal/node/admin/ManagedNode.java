package io.jlnet.internal.node.admin;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.internal.protocol.status.LocalHealth;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.internal.runtime.loop.LoopLoad;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node as an administrator sees it. These methods block briefly, and are called off the loop. */
public interface ManagedNode extends Node, NodeThreads.Owner {
    DriverSettings driverSettings();

    /** Throws if the node has a net. */
    void setDriverSettings(DriverSettings settings) throws LnetException;

    /** Returns why each interface that was meant to listen cannot. Never blocks. */
    Map<Nid, String> listenFailures();

    ConfigFrontEnd configFrontEnd();

    Host host();

    RailRouting rails();

    /**
     * Returns the interfaces as they were requested, in the order they were added. An o2ib
     * one whose tcp twin stands in for it is among them, and {@link #removeNet} takes its NID too.
     */
    Map<HostInterface, NetConfig> configs();

    /** Adds interfaces in turn. A tcp twin that the list names gets the settings that it has there. */
    void addNets(List<NetConfig> configs) throws LnetException;

    /** Returns {@code 0@lo} and then the other interfaces, in the order they were added. */
    List<InterfaceStatus> interfaces();

    /** Throws unless the node has a driver for a net. */
    void requireDriver(Net net) throws LnetException;

    /** Waits for an interface as {@link NetConfig#withWaitTime} does, but adds nothing. This may block for long. */
    void awaitInterface(NetConfig config, Duration timeout) throws LnetException;

    /** Returns why an interface is down; null if it is up or gone. */
    @Nullable
    Finding downReason(Nid local);

    default List<PeerStatus> peers() {
        return mapPeerBatches(Admin::peers);
    }

    /** Returns the peers that have one of the chosen NIDs. */
    default List<PeerStatus> peers(Predicate<Nid> chosen) {
        return mapPeerBatches((admin, batch) -> admin.peers(admin.nidsOf(batch).stream()
                .filter(peer -> peer.nids().stream().anyMatch(chosen))
                .map(peer -> peer.nids().get(0))
                .toList()));
    }

    default LocalHealth localHealth(Nid local) {
        Health health = Health.of(mapPeerBatches((admin, batch) -> admin.pathsFrom(local, batch)));
        return inspect(admin -> admin.localHealth(local, health));
    }

    /** Sets the health of the chosen paths, and returns how many there were. */
    default int setHealth(Predicate<Nid> local, Predicate<Nid> remote, int health) {
        return mapPeerBatches((admin, batch) -> List.of(admin.setHealth(batch, local, remote, health))).stream()
                .mapToInt(Integer::intValue)
                .sum();
    }

    /** Runs a function on the loop for each batch of the peers' primary NIDs, at least once, and joins the results. */
    default <T> List<T> mapPeerBatches(BiFunction<Admin, List<Nid>, List<T>> action) {
        record BatchResult<R>(List<R> results, boolean more) {}
        Iterator<List<Nid>> batches = inspect(Admin::peerBatches);
        List<T> all = new ArrayList<>();
        BatchResult<T> result;
        do {
            result = inspect(admin -> new BatchResult<>(action.apply(admin, batches.next()), batches.hasNext()));
            all.addAll(result.results());
        } while (result.more());
        return all;
    }

    /** Returns the error that has ended the node, or null. Neither blocks nor allocates. */
    @Nullable
    Throwable failure();

    /** Returns the exception that reports a {@link #failure} to the node's owner. */
    static LnetException failedWith(Throwable failure) {
        Reason reason = failure instanceof OutOfMemoryError ? Reason.OUT_OF_MEMORY : Reason.SYSTEM_ERROR;
        return new LnetException(reason, "the node has failed: " + failure, failure);
    }

    /** Reads the peers in batches, so that no step of the loop is long. */
    Sample sample();

    Usage usage();

    LoopLoad loopLoad();

    <T> T inspect(Function<Admin, T> query);

    void administer(Admin.Change change) throws LnetException;

    /** Returns the rows of {@code conn_list} for one local NID; none if it is gone. */
    List<Listing> connections(Nid local);

    /** Returns the rows of {@code peer_list} for one local NID; none if it is gone. */
    List<Listing> linkPeers(Nid local);

    /** Makes a node that has no net a client, which adds the interface that routes to each peer, until a net is added. */
    void startAutomaticNets(UnaryOperator<NetConfig> tuning);

    /** Undoes {@link #startAutomaticNets}, and removes the interfaces that it led to. */
    void endAutomaticNets();
}
