package io.jlnet.test.guest.inside;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs one JUnit class. Succeeds only if it has tests, and every one of them ran and passed. */
public final class RunTests {
    private RunTests() {}

    public static void main(String[] arguments) {
        var listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(arguments[0]))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        var out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        summary.printFailuresTo(out, 15);
        long passed = summary.getTestsSucceededCount();
        out.printf("%d of %d tests passed%n", passed, summary.getTestsFoundCount());
        boolean whole = passed == summary.getTestsFoundCount()
                && summary.getContainersSucceededCount() == summary.getContainersFoundCount();
        System.exit(passed > 0 && whole ? 0 : 1);
    }
}
