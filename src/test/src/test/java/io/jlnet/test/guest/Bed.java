package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Two Soft-RoCE guests, booted once for all tests of a JVM. */
public final class Bed implements AutoCloseable {
    /** The top of the checkout. Tests run in their module's folder. */
    public static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(8);

    private final long owner = ProcessHandle.current().pid();
    private final Path state = Path.of("target", "bed-" + owner).toAbsolutePath();
    private final Guest one = new Guest(this, 1);
    private final Guest two = new Guest(this, 2);

    Bed() {
        try {
            Files.createDirectories(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        both(Guest::boot);
    }

    public Guest one() {
        return one;
    }

    public Guest two() {
        return two;
    }

    /** Does the same to both guests at once. */
    public void both(Consumer<Guest> action) {
        var second = CompletableFuture.runAsync(() -> action.accept(two), task -> new Thread(task).start());
        assertAll(() -> action.accept(one), second::join);
    }

    /** Ends a test. The kernels' logs are read last, since a kernel may fail only as its connections close. */
    public void reset(boolean testFailed) {
        assertAll(() -> both(guest -> guest.stopNode(testFailed)), () -> both(guest -> guest.checkKernel(testFailed)));
    }

    /** Names a file that the guests and the host all see as it changes. */
    public Path sharedFile(String name) {
        return state.resolve(name);
    }

    /** Runs a shell script on this machine, in the bed's network namespace, up to its first failure. */
    public Outcome sh(String script) {
        return run("host", "sh", "-ec", script);
    }

    /** Prepares a call of the guest launcher. */
    ProcessBuilder launcher(String... arguments) {
        var builder = new ProcessBuilder(CHECKOUT.resolve("src/test/guest").toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JLNET_GUEST_BED", "jlnet-test-" + owner);
        builder.environment().put("JLNET_GUEST_STATE", state.toString());
        builder.environment().put("JLNET_GUEST_OWNER", "" + owner);
        return builder;
    }

    Outcome run(String... arguments) {
        try {
            Path out = Files.createTempFile(state, "out", "");
            Path err = Files.createTempFile(state, "err", "");
            Process process = launcher(arguments)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                assertThat(process.waitFor(COMMAND_LIMIT.toSeconds(), TimeUnit.SECONDS))
                        .as("%s ends", List.of(arguments))
                        .isTrue();
                return new Outcome(process.exitValue(), read(out), read(err));
            } finally {
                process.destroy();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(List.of(arguments) + " did not end", e);
        }
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves the logs and captures in the state folder. */
    @Override
    public void close() {
        try {
            both(Guest::retire);
        } finally {
            run("clean").ok();
        }
    }
}
