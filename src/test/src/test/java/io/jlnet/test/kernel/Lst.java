package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Eventually;
import java.util.List;
import java.util.stream.Collectors;

/** A session of the kernel's own {@code lst} console, with one batch and two groups: {@code kernel} and another. */
final class Lst {
    private final KernelLnet kernel;
    private final String other;

    Lst(KernelLnet kernel, String kernelNid, String jlnetNid) {
        this(kernel, kernelNid, "jlnet", jlnetNid);
    }

    Lst(KernelLnet kernel, String kernelNid, String other, String otherNid) {
        this.kernel = kernel;
        this.other = other;
        sh("lst new_session interop; lst add_batch load; lst add_group kernel %s; lst add_group %s %s"
                .formatted(kernelNid, other, otherNid));
    }

    String sh(String script) {
        return kernel.sh("export LST_SESSION=1\n" + script).ok();
    }

    /** Adds tests in both directions. Each is the rest of an {@code add_test}. */
    void addBothWays(List<String> tests) {
        add("kernel", other, tests);
        add(other, "kernel", tests);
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
        return sh("lst show_error kernel " + other + " 2>&1");
    }

    void assertNoErrors() {
        assertThat(errors()).contains("Total 0 error nodes in kernel", "Total 0 error nodes in " + other);
    }

    void end() {
        sh("lst end_session");
    }
}
