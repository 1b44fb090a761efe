package io.jlnet.test.files;

import io.jlnet.lnet.Node;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.test.contract.InMemoryVerbsNodes;
import java.io.IOException;
import java.util.List;

class InMemoryVerbsFilesTest extends FilesContract {
    @Override
    List<Node> startTwoNodes() throws IOException {
        FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
        return List.of(
                InMemoryVerbsNodes.start(fabric, "192.0.2.1@o2ib", config -> config),
                InMemoryVerbsNodes.start(fabric, "192.0.2.2@o2ib", config -> config));
    }
}
