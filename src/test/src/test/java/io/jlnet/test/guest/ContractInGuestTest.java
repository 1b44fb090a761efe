package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.inside.RunTests;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@GuestTier
class ContractInGuestTest {
    @ParameterizedTest
    @ValueSource(strings = {"contract.RdmaDeviceContractTest", "files.RdmaDeviceFilesTest"})
    void theContractSuitePassesOnSoftRoce(String suite, Bed bed) {
        Guest guest = bed.one();
        String report = guest.sh("JLNET_TEST_RDMA_NIDS=%s,%s %s io.jlnet.test.%s"
                        .formatted(guest.nid("o2ib"), guest.secondNid("o2ib"), Guest.java(RunTests.class), suite))
                .ok();
        assertThat(report).containsPattern("(?m)^([1-9]\\d*) of \\1 tests passed$");
    }
}
