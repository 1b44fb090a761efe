package io.jlnet.test.contract;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;

class LoopbackContractTest extends DriverContract {
    @Override
    Ends connect() throws LnetException {
        Node node = new NodeBuilder().start();
        return new Ends(node, Nid.LO, node, Nid.LO);
    }
}
