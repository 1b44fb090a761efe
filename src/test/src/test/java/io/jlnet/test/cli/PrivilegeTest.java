package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class PrivilegeTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void anUnprivilegedNodeOnlyDialsAndSaysSo() throws Exception {
        Output added = host.sh("nobody jlnetctl net add --net tcp --if a0");
        assertThat(added.status()).isZero();
        assertThat(added.err())
                .startsWith("warning:\n")
                .contains(
                        "10.9.0.1@tcp", "dial-only", "CAP_NET_BIND_SERVICE", "(no-low-port)", "only over connections");
        assertThat(host.sh("nobody jlnetctl net show").ok())
                .contains("status: up", "dial_only: \"", "only over connections");

        host.sh("peer jlnetctl net add --net tcp --if b0").ok();
        host.sh("nobody jlnetctl ping 10.9.0.2").failed("high-port-refused", "port");
        host.sh(
                        "peer jlnetctl lnet unconfigure; peer jlnetctl lnet configure --accept all; peer jlnetctl net add --net tcp --if b0")
                .ok();
        assertThat(host.sh("nobody jlnetctl ping 10.9.0.2").ok()).contains("nid: 10.9.0.2@tcp");
    }

    @Test
    void onAHighPortItIsAFullPeer() throws Exception {
        host.sh(
                        "nobody jlnetctl lnet configure --accept-port 9988 --service-port 9987; nobody jlnetctl net add --net tcp --if a0")
                .ok();
        assertThat(host.sh("peer nobody jlnetctl ping --accept-port 9988 10.9.0.1")
                        .ok())
                .contains("nid: 10.9.0.1@tcp");
        assertThat(host.sh("jlnetctl --socket /run/user/65534/jlnet/*.sock list_nids")
                        .ok())
                .as("root may look")
                .isEqualTo("10.9.0.1@tcp\n");
    }

    @Test
    void theControlSocketIsItsOwnersAndRoots() throws Exception {
        host.sh("mkdir -m 1777 /run/shared; jlnetctl --socket /run/shared/s lnet configure")
                .ok();
        host.sh("nobody jlnetctl --socket /run/shared/s lnet unconfigure").failed("not-allowed", "another user");
        // With the file's permissions out of the way, the node still goes by the caller's credentials.
        host.sh("chown 65534 /run/shared/s; nobody jlnetctl --socket /run/shared/s lnet unconfigure")
                .failed("not-allowed", "owner and root");
        host.sh("jlnetctl --socket /run/shared/s net show").ok();
        host.sh("jlnetctl --socket /run/user/65534/s lnet configure").failed("not-allowed", "uid 65534");
        host.sh("nobody jlnetctl --socket /run/s lnet configure").failed("not-allowed", "in /run");
    }
}
