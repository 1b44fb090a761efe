package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelLogTest {
    private static final String HARMLESS = """
            [   20.1] libcfs: loading out-of-tree module taints kernel.
            [   21.2] LNetError: 120-3: Refusing connection from 10.77.0.1 for 10.77.0.2@tcp: No matching NI
            [   22.3] Lustre: DEBUG MARKER: installed
            [   23.4] WARNING: CPU: 0 PID: 9 at lnet/selftest/brw_test.c:314 brw_client_prep_rpc+0x275/0x2c0
            [   23.5] Call Trace:
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Oops: 0000 [#1] PREEMPT SMP NOPTI",
                "general protection fault, probably for non-canonical address 0xdead000000000100: 0000 [#1]",
                "BUG: unable to handle page fault for address: ffffe9e3c0000008",
                "kernel BUG at mm/slub.c:408!",
                "WARNING: CPU: 0 PID: 412 at mm/vmalloc.c:2692 __vunmap+0x26a/0x290",
                "WARNING: CPU: 0 PID: 9 at lnet/selftest/brw_test.c:400 brw_server_handle+0x75/0x2c0",
                "Call Trace:",
                "LNetError: 412:0:(lib-move.c:1:lnet_send()) LBUG",
                "INFO: task rmmod:412 blocked for more than 30 seconds.",
                "watchdog: BUG: soft lockup - CPU#0 stuck for 22s! [kworker/0:1:14]",
                "rcu: INFO: rcu_preempt self-detected stall on CPU",
                "rcu: INFO: rcu_preempt detected stalls on CPUs/tasks:",
                "rcu: INFO: rcu_preempt detected expedited stalls on CPUs/tasks:"
            })
    void onlyAFaultIsTrouble(String fault) {
        assertThat(KernelLog.troubleIn(HARMLESS + fault + "\r\n" + HARMLESS)).containsExactly(fault);
    }
}
