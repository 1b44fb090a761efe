package io.jlnet.test.contract;

import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import java.util.List;
import java.util.function.UnaryOperator;

/** Starts o2ib nodes on the in-memory verbs, each on a host of its own. */
public final class InMemoryVerbsNodes {
    private InMemoryVerbsNodes() {}

    public static Node start(FakeFabric fabric, String text, UnaryOperator<NetConfig> tuning) throws LnetException {
        Nid nid = Nid.parse(text);
        DriverProvider driver = new O2ibDriverProvider(fabric.host((int) nid.toLong()));
        Node node = NodeFactory.start(new NodeSettings(new ImaginaryHost(), List.of(driver), DriverSettings.DEFAULTS));
        node.addNet(tuning.apply(NetConfig.of(nid)));
        return node;
    }
}
