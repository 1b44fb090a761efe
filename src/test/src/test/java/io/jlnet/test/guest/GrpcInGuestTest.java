package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Arrow Flight and gRPC on Soft-RoCE. It is one test, since their JVMs take long to start under emulation. */
@GuestTier
class GrpcInGuestTest {
    private record Seen(long replies, Duration longestStall, String ways) {}

    private static final Pattern SEEN = Pattern.compile("(?m)^seen (\\d+);(\\d+);(.*);$");
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final int FLIGHT_BYTES = 4 << 20;

    private final Map<Guest, String> pids = new ConcurrentHashMap<>();
    private Bed bed;
    private Path folder;

    @Test
    void flightRunsOverRdmaAndAStreamingCallOutlivesASilentCut(Bed shared) throws Exception {
        bed = shared;
        folder = Files.createDirectories(bed.sharedFile("grpc"));
        long toClient = receivedOnRdma(bed.one());
        long toServer = receivedOnRdma(bed.two());
        startThePrograms();

        await(() -> log(bed.one()).contains("Flight is done"));
        assertThat(receivedOnRdma(bed.one()) - toClient).isGreaterThan(FLIGHT_BYTES);
        assertThat(receivedOnRdma(bed.two()) - toServer).isGreaterThan(FLIGHT_BYTES);

        tell("stream");
        awaitMoreReplies();
        bed.two().cut();
        await(() -> seen().ways.endsWith("tcp degraded"));
        awaitMoreReplies();

        bed.two().mend();
        await(() -> seen().ways.endsWith("o2ib"));
        long repaired = receivedOnRdma(bed.two());
        awaitMoreReplies();
        await(() -> receivedOnRdma(bed.two()) - repaired > 200_000);

        tell("finish");
        await(() -> log(bed.one()).contains("ended well"));
        tell("stop");
        await(() -> log(bed.two()).contains("ended well"));
        System.err.println("Seen by the gRPC client: " + seen());
        assertThat(seen().ways).isEqualTo("tcp degraded,o2ib");
        assertThat(seen().longestStall).isLessThan(Duration.ofSeconds(3));
    }

    /** Later tests need the addresses, so this waits until the programs are gone. */
    @AfterEach
    void endThePrograms() {
        pids.forEach((guest, pid) -> guest.sh(
                        "kill -KILL %1$s 2>/dev/null || true; timeout 60 tail -s 0.1 --pid=%1$s -f /dev/null"
                                .formatted(pid))
                .ok());
    }

    private void startThePrograms() throws IOException {
        // A class archive, and no verifying of the classes that it lacks, save over half a minute in a guest.
        String archive = Guest.quote(folder.resolve("classes.jsa"));
        String quick = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:SharedArchiveFile=";
        String dump = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ArchiveClassesAtExit=";
        bed.sh(GrpcPrograms.java(Bed.CHECKOUT, dump + archive, "Rehearsal")).ok();
        String java = GrpcPrograms.java(Bed.CHECKOUT, "$JLNET_JAVA_OPTS " + quick + archive, "InGuest");
        // The client names the tcp address, and discovery finds RDMA.
        bed.both(guest -> {
            String command =
                    String.join(" ", java, guest == bed.two() ? "serve" : "call", "10.77.1.2", Guest.quote(folder));
            pids.put(
                    guest,
                    guest.sh(command + " >" + Guest.quote(logFile(guest)) + " 2>&1 & echo $!")
                            .ok()
                            .strip());
        });
    }

    private void tell(String step) throws IOException {
        Files.createFile(folder.resolve(step));
    }

    private void awaitMoreReplies() throws InterruptedException {
        long enough = seen().replies + 30;
        await(() -> seen().replies >= enough);
    }

    private void await(BooleanSupplier condition) throws InterruptedException {
        for (long end = System.nanoTime() + PATIENCE.toNanos(); !condition.getAsBoolean(); Thread.sleep(100)) {
            List<String> logs = List.of(log(bed.one()), log(bed.two()));
            assertThat(logs).noneMatch(log -> log.contains("FAILED"));
            assertThat(System.nanoTime() - end)
                    .as("time past the limit, with %s", logs)
                    .isNegative();
        }
    }

    private Seen seen() {
        return SEEN.matcher(log(bed.one()))
                .results()
                .map(line -> new Seen(
                        Long.parseLong(line.group(1)), Duration.ofMillis(Long.parseLong(line.group(2))), line.group(3)))
                .reduce(new Seen(0, Duration.ZERO, ""), (earlier, later) -> later);
    }

    private Path logFile(Guest guest) {
        return folder.resolve(guest.number() + ".log");
    }

    private String log(Guest guest) {
        return Files.exists(logFile(guest)) ? Bed.read(logFile(guest)) : "";
    }

    private static long receivedOnRdma(Guest guest) {
        return Long.parseLong(
                guest.sh("cat /sys/class/net/eth0/statistics/rx_bytes").ok().strip());
    }
}
