package io.jlnet.internal.node.admin;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.PeerState;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Rule;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.internal.protocol.status.Health;
import io.jlnet.internal.protocol.status.LocalHealth;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.PeerNids;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.internal.protocol.status.RouterStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What an administrator reads and changes besides the interfaces. Use it only on the loop, inside {@link
 * ManagedNode#inspect} or {@link ManagedNode#administer}. A method that throws has changed nothing.
 */
public interface Admin {
    /** Runs on the loop, in one step, and so must not block. */
    @FunctionalInterface
    interface Change {
        void apply(Admin admin) throws LnetException;
    }

    long get(Setting setting);

    void set(Setting setting, long value);

    /** Returns every statistic, in order. The counts are those since the node started, and never fall. */
    Map<Statistic, Long> statistics();

    Map<Statistic, Long> statisticsSinceReset();

    void resetStatistics();

    LocalHealth localHealth(Nid local, Health health);

    /** Returns the direct paths from one of this node's NIDs to some peers. */
    List<PathStatus> pathsFrom(Nid local, List<Nid> peers);

    /** Applies to the connections that the chosen interfaces make from now on. */
    void setConnsPerPeer(Predicate<Nid> local, int count);

    /** Returns the one of some NIDs that this node reaches best, if it can reach any. */
    Optional<Nid> bestOf(List<Nid> nids);

    /** Returns the peers' primary NIDs, in batches that suit one step each. Past the end, the batches are empty. */
    Iterator<List<Nid>> peerBatches();

    /** Describes the known peers that have these NIDs. */
    List<PeerStatus> peers(List<Nid> nids);

    /** As {@link #peers}, but far cheaper. */
    List<PeerNids> nidsOf(List<Nid> nids);

    PeerTransport transportTo(Nid peer);

    /** Makes the first NID a peer's primary one, and adds the others to it. */
    void addPeer(List<Nid> nids, boolean multiRail) throws LnetException;

    /** Locks the primary NID of a known peer. The lock holds against discovery, and not against {@link #deletePeer}. */
    void lockPeer(Nid primary);

    /** Sets the state of the peers that have these NIDs. */
    void setPeerState(List<Nid> nids, PeerState state) throws LnetException;

    /** Takes NIDs from a peer, or forgets all of it if none or its primary one is named. Their connections end. */
    void deletePeer(Nid primary, List<Nid> nids) throws LnetException;

    /** Forgets a NID that has never been connected, discovered or configured, unless something waits for it. */
    void forgetIfNeverReached(Nid nid);

    /** Ends every connection to the peer that has a NID, and returns whether it had any. */
    boolean disconnect(Nid peer);

    /** Closes the connections from one of this node's NIDs to one of a peer's, as after a failure of that path. */
    void giveUp(Nid local, Nid remote, Fault why);

    /** Sets the health of the chosen paths to some peers, and returns how many there were. */
    int setHealth(List<Nid> peers, Predicate<Nid> local, Predicate<Nid> remote, int health);

    /** Sets the health that the chosen interfaces give their new paths, until it has recovered. */
    void setInterfaceHealth(Predicate<Nid> local, int health);

    List<RouteStatus> routes();

    default void addRoute(Route route) throws LnetException {
        addRoutes(List.of(route));
    }

    /** Adds routes that differ from each other, all or none. */
    void addRoutes(List<Route> routes) throws LnetException;

    /** Returns the routes that it removed. */
    List<Route> deleteRoutes(Predicate<Route> chosen);

    RouterStatus router();

    List<Rule> rules();

    /** Inserts a rule, or appends it if the index is out of range. It replaces one with the same selectors. */
    void addRule(Rule rule, int index);

    void deleteRule(int index);

    /** Replaces all rules. No two of the new ones may have the same selectors. */
    void setRules(List<Rule> rules);

    List<FaultStatus> faults();

    void addFault(FaultRule rule);

    /** Returns how many rules it removed. */
    int deleteFaults(Predicate<FaultRule> chosen);

    /** Sets the counts of the chosen rules to 0. */
    void resetFaults(Predicate<FaultRule> chosen);
}
