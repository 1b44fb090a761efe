package io.jlnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs interfaces of its own is in the system tests, which have network namespaces. */
class LinuxHostTest {
    private static final Nid SPARE = Nid.parse("127.77.1.9@tcp41");

    @TempDir
    Path root;

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }

    private static String listenerOn988(String hexAddress) {
        return " 0: " + hexAddress + ":03DC 0:0 0A 0:0 00:0 0 0 0 4711\n";
    }

    @Test
    void everyLoopbackAddressIsOnLo() throws Exception {
        Host host = new LinuxHost();
        assertThat(host.resolve(NetConfig.of(Net.TCP, "lo")).nid()).hasToString("127.0.0.1@tcp");
        assertThat(host.resolve(NetConfig.of(SPARE))).isEqualTo(new HostInterface(SPARE, "lo", 0));
    }

    @Test
    void anUnknownInterfaceListsTheCandidates() {
        assertThatThrownBy(() -> new LinuxHost().resolve(NetConfig.of(Net.TCP, "../nosuch0")))
                .hasFieldOrPropertyWithValue("reason", Reason.NO_SUCH_INTERFACE)
                .hasMessageContaining("../nosuch0")
                .hasStackTraceContaining("lo (127.0.0.1");
    }

    @Test
    void aNidIsHeldUntilItsClaimIsClosed() throws Exception {
        Host host = new LinuxHost();
        HostInterface chosen = new HostInterface(SPARE, "lo", 0);
        Host.Claim claim = host.claim(chosen);
        assertThatThrownBy(() -> host.claim(chosen))
                .hasFieldOrPropertyWithValue("reason", Reason.NID_IN_USE)
                .hasMessageContaining("pid " + ProcessHandle.current().pid())
                .hasStackTraceContaining("ip address add");
        for (String other : List.of("127.77.1.9@o2ib41", "127.77.1.9@tcp42", "127.77.1.10@tcp41")) {
            host.claim(new HostInterface(Nid.parse(other), "lo", 0)).close();
        }
        claim.close();
        host.claim(chosen).close();
    }

    @Test
    void aNidOfTheKernelIsRefused() throws Exception {
        write("sys/kernel/debug/lnet/nis", "nid   status alive\n0@lo   up 0\n" + SPARE + "   up -1\n");
        Host host = new LinuxHost(root);
        assertThatThrownBy(() -> host.claim(new HostInterface(SPARE, "lo", 0)))
                .hasFieldOrPropertyWithValue("reason", Reason.NID_IN_USE)
                .hasMessageContainingAll("kernel LNet", SPARE.toString());
        host.claim(new HostInterface(Nid.parse("127.77.1.90@tcp41"), "lo", 0)).close();
    }

    @Test
    void aClientIsToldWhenTheKernelTakesTheNidThatItHasBorrowed() throws Exception {
        write("sys/kernel/debug/lnet/nis", "nid   status alive\n");
        Host.Claim claim = new LinuxHost(root).borrow(new HostInterface(SPARE, "lo", 0), 988);
        try {
            assertThat(claim.renew()).isNull();
            write("sys/kernel/debug/lnet/nis", "nid   status alive\n" + SPARE + "   up -1\n");
            assertThat(claim.renew()).isEqualTo("kernel LNet holds " + SPARE);
        } finally {
            claim.close();
        }
    }

    @Test
    void withoutDebugfsABusyDriverIsTakenToHoldPrimaryAddresses() throws Exception {
        KernelLnet kernel = new KernelLnet(new HostFiles(root));
        Nid rdma = Nid.parse("10.0.0.1@o2ib");
        write("sys/module/ko2iblnd/refcnt", "0\n");
        assertThat(kernel.evidence(rdma, true)).isNull();
        write("sys/module/ko2iblnd/refcnt", "1\n");
        assertThat(kernel.evidence(rdma, true)).contains("ko2iblnd");
        assertThat(kernel.evidence(rdma, false)).isNull();

        Nid tcp = Nid.parse("10.0.0.1@tcp");
        write("sys/module/ksocklnd/refcnt", "1\n");
        assertThat(kernel.evidence(tcp, true))
                .as("no acceptor in this namespace")
                .isNull();
        write("proc/net/tcp", "  sl local_address rem_address st\n" + listenerOn988("00000000"));
        assertThat(kernel.evidence(tcp, true)).contains("ksocklnd");
        assertThat(kernel.evidence(tcp, false)).isNull();
    }

    @Test
    void anIpv6NidOfTheKernelIsKnownByItsListener() throws Exception {
        KernelLnet kernel = new KernelLnet(new HostFiles(root));
        write("sys/module/ksocklnd/refcnt", "1\n");
        write("proc/net/tcp6", listenerOn988("000000FD000000000000000001000000") + listenerOn988("0".repeat(32)));
        assertThat(kernel.evidence(Nid.parse("fd00::1@tcp"), false)).contains("ksocklnd");
        assertThat(kernel.evidence(Nid.parse("fd00::2@tcp"), true)).isNull();
        assertThat(kernel.evidence(Nid.parse("10.0.0.1@tcp"), true)).contains("ksocklnd");
    }

    @Test
    void largeNidsThatCannotWorkAreRefused() {
        Map.of(
                        Nid.parse("fe80::1@tcp"), "link-local",
                        Nid.of(Nid.parse("fd00::1").address(), Net.O2IB), "IPv4",
                        Nid.of(new byte[8], Net.TCP), "neither")
                .forEach((nid, cause) -> assertThatThrownBy(() -> new LinuxHost().resolve(NetConfig.of(nid)))
                        .hasFieldOrPropertyWithValue("reason", Reason.BAD_ARGUMENT)
                        .hasMessageContaining(cause));
    }

    @Test
    void theCapabilityLiftsTheLockedMemoryLimitOutsideUserNamespaces() throws Exception {
        Host host = new LinuxHost(root);
        write("proc/self/limits", "Max locked memory   unlimited   unlimited   bytes\n");
        assertThat(host.lockedMemoryLimit()).isEqualTo(Long.MAX_VALUE);
        write("proc/self/limits", "Max locked memory   65536   8388608   bytes\n");
        write("proc/self/status", "CapEff:\t0000000000000400\n");
        assertThat(host.lockedMemoryLimit()).isEqualTo(65536);
        write("proc/self/status", "CapEff:\t0000000000004000\n");
        write("proc/self/uid_map", "  0  0 4294967295\n");
        assertThat(host.lockedMemoryLimit()).isEqualTo(Long.MAX_VALUE);
        write("proc/self/uid_map", "  0  1000 1\n");
        assertThat(host.lockedMemoryLimit()).isEqualTo(65536);
    }
}
