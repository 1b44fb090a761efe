package io.jlnet.o2ib.internal.jnr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.shim.internal.ShimFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrariesTest {
    private static final String IBVERBS = "libibverbs.so.1";
    private static final String RDMACM = "librdmacm.so.1";

    private static Libraries libraries;

    @TempDir
    Path folder;

    @BeforeEach
    void load() {
        try {
            libraries = Libraries.get();
        } catch (LnetException e) {
            // Any other reason is a fault of the build.
            assertThat(e.diagnosis().evidence()).containsAnyOf("-Dshim.skip", IBVERBS, RDMACM);
            abort(e.getLocalizedMessage());
        }
    }

    private ShimFile unpack() throws IOException {
        return ShimFile.unpack(System.getProperty("os.arch"), folder);
    }

    @Test
    void namesAMissingLibraryAndItsPackage() {
        assertThat(failureToLoad("libibverbs.so.999", RDMACM))
                .contains("no-rdma-library", "libibverbs.so.999", "install libibverbs1");
        assertThat(failureToLoad(IBVERBS, "librdmacm.so.999"))
                .contains("no-rdma-library", "librdmacm.so.999", "install librdmacm1");
    }

    private String failureToLoad(String ibverbs, String rdmacm) {
        return catchThrowableOfType(Libraries.NotLoadedException.class, () -> Libraries.load(ibverbs, rdmacm, folder))
                .toFinding()
                .toLine();
    }

    /** A JVM of its own, since the libraries load once. */
    public static final class Opener {
        private Opener() {}

        public static void main(String[] arguments) throws LnetException {
            NativeVerbs.open().close();
        }
    }

    @Test
    void blamesJnrWhenItCannotUnpackItsOwnLibrary() throws Exception {
        Path file = Files.createFile(folder.resolve("file"));
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djffi.extract.dir=" + file,
                        "-Djava.library.path=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Opener.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("jnr-ffi cannot load its own native library", "jffi.extract.dir");
    }

    @Test
    void refusesALibraryThatIsNotTheShim() {
        assertThatThrownBy(() -> Libraries.load(IBVERBS, RDMACM, Path.of("libm.so.6")))
                .hasMessageContaining("is not jlnet's shim");
    }

    @Test
    void unpacksIntoAPrivateFolderAndRemovesIt() throws IOException {
        try (ShimFile file = unpack()) {
            assertThat(Files.getPosixFilePermissions(file.path().getParent()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void willNotUnpackWhereOthersCanSwapTheFolder() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(this::unpack)
                .isInstanceOf(ShimFile.FolderException.class)
                .hasMessageContaining("other users can replace");
    }

    /** Under a umask of 002 the group could write it, which is refused before all else. */
    private Path privateFile(String name, byte[] bytes) throws IOException {
        return Files.setPosixFilePermissions(
                Files.write(folder.resolve(name), bytes), PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void saysWhenTheShimIsForAnotherCpu() throws IOException {
        assertThatThrownBy(() -> ShimFile.unpack("sparcv9", folder)).hasMessageContaining("not for sparcv9");
        try (ShimFile file = unpack()) {
            byte[] bytes = Files.readAllBytes(file.path());
            bytes[18] ^= 1;
            Path foreign = privateFile("foreign.so", bytes);
            assertThatThrownBy(() -> ShimFile.at(foreign)).hasMessageContaining("another CPU");
        }
    }

    @Test
    void keepsAFileOfTheUsersAndChecksIt() throws IOException {
        try (ShimFile file = unpack()) {
            ShimFile.at(file.path()).close();
            assertThat(file.path()).exists();
        }
        Path text = privateFile("text", "no library".getBytes(StandardCharsets.US_ASCII));
        assertThatThrownBy(() -> ShimFile.at(text)).hasMessageContaining("not a shared library");
        assertThatThrownBy(() -> ShimFile.at(folder.resolve("absent"))).hasMessageContaining("not a readable file");
    }

    @Test
    void saysThatAHostHasNoDevice() {
        assumeTrue(!Files.exists(Path.of("/dev/infiniband")), "this host has RDMA devices");
        assertThatThrownBy(NativeVerbs::open)
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.NO_RDMA_DEVICE))
                .hasMessageContaining("infiniband");
    }

    @Test
    void aWaitUsesUpItsWakeAndThenLastsItsWholeTime() throws Exception {
        Waiter waiter = new Waiter(libraries);
        for (long nanos : new long[] {900_000, 2_000_000, 2_900_000}) {
            waiter.wake();
            waiter.await(nanos);
            long start = System.nanoTime();
            waiter.await(nanos);
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(nanos);
        }
        waiter.close();
    }

    @Test
    void aWakeEndsTheNextWaitAndIsHarmlessAfterClosing() throws Exception {
        Waiter waiter = new Waiter(libraries);
        waiter.wake();
        waiter.await(Long.MAX_VALUE);
        CompletableFuture<Void> sleeper = CompletableFuture.runAsync(() -> waiter.await(Long.MAX_VALUE));
        assertThatThrownBy(() -> sleeper.get(50, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        waiter.close();
        assertThat(sleeper).succeedsWithin(Duration.ofSeconds(20));
        waiter.wake();
        waiter.close();
    }
}
