package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.function.Consumer;

/** The look-ups that may block. Each is called on the loop, and answers there, later. */
public interface Locator {

    /**
     * Finds the local NID that routes to a peer, adding its interface if need be. For an o2ib peer that may be a tcp
     * twin. A look-up that no message awaits adds only a bounded number of interfaces.
     */
    void findSource(Nid peer, boolean awaited, Consumer<Nid> onFound, Consumer<Fault> onFailure);

    /** Finds the NIDs that a NID's host name stands for now; none if the name is unknown. */
    void resolve(Nid named, Consumer<List<Nid>> onAnswer);
}
