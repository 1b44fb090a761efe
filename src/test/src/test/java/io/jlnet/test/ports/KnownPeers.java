package io.jlnet.test.ports;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.util.StringJoiner;

/** What a node has peer records for. */
final class KnownPeers {
    private KnownPeers() {}

    /** Returns their primary NIDs, with spaces between. */
    static String of(Node node) throws LnetException {
        return ((ManagedNode) node).inspect(admin -> {
            StringJoiner nids = new StringJoiner(" ");
            admin.peerBatches().forEachRemaining(batch -> batch.forEach(nid -> nids.add(nid.toString())));
            return nids.toString();
        });
    }
}
