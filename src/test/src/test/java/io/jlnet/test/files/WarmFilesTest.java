package io.jlnet.test.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.embed.Jvm;
import io.jlnet.test.guest.inside.RunTests;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a JVM takes a fault in a mapped file depends on its release, and on whether it has compiled the code. */
@Tag("slow")
class WarmFilesTest {
    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void theContractHoldsOverTcpAfterThousandsOfCalls(int release) throws Exception {
        String report = Jvm.runOn(
                release,
                0,
                "-D" + TcpFilesTest.WARM_UP + "=500",
                RunTests.class.getName(),
                TcpFilesTest.class.getName());

        assertThat(report).containsPattern("(?m)^([1-9]\\d*) of \\1 tests passed$");
    }
}
