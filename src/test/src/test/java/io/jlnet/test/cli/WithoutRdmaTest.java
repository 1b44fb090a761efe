package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** o2ib says what it lacks, and TCP needs none of it. */
class WithoutRdmaTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    private String libraries;

    @BeforeEach
    void findLibraries() throws Exception {
        libraries = host.sh("ldconfig -p | awk '/lib(ibverbs|rdmacm).so.1 /{print $NF}'")
                .ok();
    }

    @Test
    void anInterfaceWithNoDevice() throws Exception {
        assumeTrue(libraries.lines().count() >= 2, "needs libibverbs and librdmacm");
        host.sh("jlnetctl net add --net o2ib --if a0").failed("no-rdma-device", "a0");
        host.sh("jlnetctl ping 10.9.0.2@o2ib").failed("no-rdma-device", "a0");
        assertThat(host.sh("nodes").ok()).isEmpty();
    }

    @Test
    void aHostWithNoLibraries() throws Exception {
        host.sh("for library in $1; do mount --bind /dev/null $library; done", libraries)
                .ok();
        host.sh("jlnetctl net add --net tcp --if a0; peer jlnetctl ping 10.9.0.1")
                .ok();
        host.sh("jlnetctl net add --net o2ib --if a0").failed("no-rdma-library", "libibverbs");
        assertThat(host.sh("jlnetctl list_nids").ok()).isEqualTo("10.9.0.1@tcp\n");

        Output fallback = host.sh("jlnetctl net add --net o2ib1 --if a0 --fallback tcp; jlnetctl net show");
        assertThat(fallback.status()).isZero();
        assertThat(fallback.err()).contains("warning:", "10.9.0.1@tcp1", "libibverbs", "no-rdma-library");
        assertThat(fallback.out())
                .contains("nid: 10.9.0.1@tcp1")
                .containsPattern("rdma_unavailable: .*libibverbs")
                .doesNotContain("@o2ib");
    }
}
