package io.jlnet.test.files;

import io.jlnet.lnet.Node;
import io.jlnet.test.contract.RdmaDeviceNodes;
import java.io.IOException;
import java.util.List;

@RdmaDeviceNodes.Needed
class RdmaDeviceFilesTest extends FilesContract {
    @Override
    List<Node> startTwoNodes() throws IOException {
        return List.of(RdmaDeviceNodes.start(0), RdmaDeviceNodes.start(1));
    }
}
