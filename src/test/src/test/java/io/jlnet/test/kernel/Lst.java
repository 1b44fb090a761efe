package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import java.util.List;
import java.util.stream.Collectors;

/** A session of the kernel's own {@code lst} console, with the groups {@code kernel} and {@code jlnet} and one batch. */
final class Lst {
    private final KernelLnet kernel;

    Lst(KernelLnet kernel, String kernelNid, String jlnetNid) {
        this.kernel = kernel;
        sh("lst new_session interop; lst add_batch load; lst add_group kernel %s; lst add_group jlnet %s"
                .formatted(kernelNid, jlnetNid));
    }

    String sh(String script) {
        return kernel.sh("export LST_SESSION=1\n" + script).ok();
    }

    /** Adds tests in both directions. Each is the rest of an {@code add_test}. */
    void addBothWays(List<String> tests) {
        add("kernel", "jlnet", tests);
        add("jlnet", "kernel", tests);
    }

    void add(String clients, String servers, List<String> tests) {
        String output = sh(tests.stream()
                .map(test -> "lst add_test --batch load --from " + clients + " --to " + servers + " " + test)
                .collect(Collectors.joining("\n")));
        assertThat(output.lines()).hasSameSizeAs(tests).containsOnly("Test was added successfully");
    }

    void runToItsEnd() {
        assertThat(sh("lst run load")).contains("load is running now");
        Eventually.holds(() -> assertThat(sh("lst query load")).contains("is stopped"));
    }

    String errors() {
        return sh("lst show_error kernel jlnet 2>&1");
    }

    void assertNoErrors() {
        assertThat(errors()).contains("Total 0 error nodes in kernel", "Total 0 error nodes in jlnet");
    }

    void end() {
        sh("lst end_session");
    }
}
