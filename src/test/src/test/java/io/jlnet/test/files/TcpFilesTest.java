package io.jlnet.test.files;

import io.jlnet.lnet.Node;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.util.List;

class TcpFilesTest extends FilesContract {
    static final String WARM_UP = "warmUpCalls";

    @Override
    List<Node> startTwoNodes() throws IOException {
        LoopbackNodes nodes = new LoopbackNodes();
        return List.of(nodes.builder().start(), nodes.builder().start());
    }

    @Override
    int callsToWarmUp() {
        return Integer.getInteger(WARM_UP, 0);
    }
}
