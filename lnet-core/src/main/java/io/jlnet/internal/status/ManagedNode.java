package io.jlnet.internal.status;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Listing;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node as an administrator sees it. These methods block briefly, and are called off the loop. */
public interface ManagedNode extends Node {
    DriverSettings driverSettings();

    /** Returns {@code 0@lo} and then the other interfaces, in the order they were added. */
    List<InterfaceStatus> interfaces();

    /** Returns why an interface is down; null if it is up or gone. */
    @Nullable
    String downReason(Nid local);

    default List<PeerStatus> peers() {
        return inspect(Admin::peers);
    }

    <T> T inspect(Function<Admin, T> question);

    void administer(Admin.Change change) throws LnetException;

    /** Returns the rows of {@code conn_list} for one local NID; none if it is gone. */
    List<Listing> connections(Nid local);

    /** Returns the rows of {@code peer_list} for one local NID; none if it is gone. */
    List<Listing> linkPeers(Nid local);
}
