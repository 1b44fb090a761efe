package io.jlnet.test.contract;

import java.io.IOException;

class TcpContractTest extends DriverContract {
    @Override
    Ends connect() throws IOException {
        LoopbackNodes nodes = new LoopbackNodes();
        return Ends.of(
                nodes.builder(config -> config.withConnsPerPeer(2)).start(),
                nodes.builder().start());
    }
}
