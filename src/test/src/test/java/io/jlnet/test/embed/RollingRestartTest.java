package io.jlnet.test.embed;

import io.jlnet.test.contract.LoopbackNodes;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The example on tcp, while its servers restart. */
@Tag("slow")
@Timeout(300)
class RollingRestartTest {
    @Test
    void noOperationFailsAndEveryCopyIsRight(@TempDir Path folder) throws Exception {
        RollingRestart.run(LoopbackNodes.freshNid(), folder, 4, 5 << 20, 2);
    }
}
