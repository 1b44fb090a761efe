package io.jlnet.o2ib.internal.jnr;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.checks.LibraryChecks;
import io.jlnet.lnet.LnetException;
import io.jlnet.o2ib.internal.jnr.bound.Ibverbs;
import io.jlnet.o2ib.internal.jnr.bound.Rdmacm;
import io.jlnet.o2ib.internal.jnr.bound.Shim;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.shim.internal.PrivateFolder;
import io.jlnet.shim.internal.ShimFile;
import java.io.IOException;
import java.nio.file.Path;
import jnr.ffi.LibraryLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The three native libraries, loaded once, when first needed. */
final class Libraries {
    static final int EAGAIN = 11;

    private static final int EIO = 5;
    private static final String JFFI_FOLDER = "jffi.extract.dir";
    private static final Logger LOG = LoggerFactory.getLogger(Libraries.class);

    private static @Nullable Libraries loaded;
    private static @Nullable String failedPart;
    private static String failure = "";

    final Ibverbs ibverbs;
    final Rdmacm rdmacm;
    final Shim shim;

    private final jnr.ffi.Runtime runtime = jnr.ffi.Runtime.getSystemRuntime();

    private Libraries(Ibverbs ibverbs, Rdmacm rdmacm, Shim shim) {
        this.ibverbs = ibverbs;
        this.rdmacm = rdmacm;
        this.shim = shim;
    }

    /** A native library did not load. The message is the underlying error. */
    static final class NotLoadedException extends Exception {
        private static final long serialVersionUID = 1;

        /** As {@link LibraryChecks#notLoaded} names it. */
        final String part;

        NotLoadedException(String part, String error, @Nullable Throwable cause) {
            super(error, cause);
            this.part = part;
        }

        Finding toFinding() {
            return LibraryChecks.notLoaded(part, String.valueOf(getMessage()));
        }
    }

    static Libraries get() throws LnetException {
        try {
            return load();
        } catch (NotLoadedException e) {
            throw e.toFinding().toException();
        }
    }

    static synchronized Libraries load() throws NotLoadedException {
        if (loaded != null) {
            return loaded;
        }
        if (failedPart == null) {
            try (ShimFile file = ShimFile.find()) {
                // Full names, because the short ones are symbolic links that only the development packages have.
                loaded = load("libibverbs.so.1", "librdmacm.so.1", file.path());
                loaded.prepareForFork();
                return loaded;
            } catch (NotLoadedException e) {
                LOG.debug("The RDMA libraries did not load", e);
                failedPart = e.part;
                failure = String.valueOf(e.getMessage());
            } catch (IOException e) {
                failedPart = e instanceof ShimFile.FolderException ? "folder" : "shim";
                failure = String.valueOf(e.getMessage());
            }
        }
        throw new NotLoadedException(failedPart, failure, null);
    }

    static Libraries load(String ibverbsName, String rdmacmName, Path shimPath) throws NotLoadedException {
        requireJnr();
        Ibverbs ibverbs = bind(Ibverbs.class, ibverbsName, "libibverbs");
        Rdmacm rdmacm = bind(Rdmacm.class, rdmacmName, "librdmacm");
        Shim shim = bind(Shim.class, shimPath.toString(), "shim");
        int version;
        try {
            version = shim.jl_version();
        } catch (UnsatisfiedLinkError e) {
            throw new NotLoadedException("shim", shimPath + " is not jlnet's shim", e);
        }
        if (version != Shim.VERSION) {
            throw new NotLoadedException(
                    "shim", shimPath + " is version " + version + " of the shim, not " + Shim.VERSION, null);
        }
        return new Libraries(ibverbs, rdmacm, shim);
    }

    /** Checks the result of a shim function. */
    void check(String call, int result) throws VerbsException {
        if (result < 0) {
            throw error(call, -result);
        }
    }

    /** Makes the error of the library call that this thread made last; jnr-ffi saved errno as it returned. */
    VerbsException lastError(String call) {
        int errno = runtime.getLastError();
        return error(call, errno > 0 ? errno : EIO);
    }

    VerbsException error(String call, int errno) {
        return new VerbsException(call, errno, shim.jl_describe_errno(errno));
    }

    /** Logs the failure of a call that frees something, except EIO, which a removed device returns for every call. */
    void checkFreed(String call, int errno) {
        if (errno != 0 && errno != EIO) {
            LOG.warn("{}: {}", call, shim.jl_describe_errno(Math.abs(errno)));
        }
    }

    /**
     * By default jffi unpacks its library into the temporary folder, with only the umask to protect it, or else into
     * the current one. It reads its property once, so the property is set only for this call.
     */
    private static void requireJnr() throws NotLoadedException {
        if (System.getProperty(JFFI_FOLDER) != null || System.getProperty("jffi.boot.library.path") != null) {
            startJnr();
            return;
        }
        try (PrivateFolder folder = PrivateFolder.under(Path.of(System.getProperty("java.io.tmpdir")))) {
            System.setProperty(JFFI_FOLDER, folder.path().toString());
            startJnr();
        } catch (ShimFile.FolderException e) {
            throw new NotLoadedException("folder", String.valueOf(e.getMessage()), e);
        } finally {
            System.clearProperty(JFFI_FOLDER);
        }
    }

    private static void startJnr() throws NotLoadedException {
        try {
            // A runtime that failed to load is still returned, and throws only when it is used.
            jnr.ffi.Runtime.getSystemRuntime().addressSize();
        } catch (LinkageError | RuntimeException e) {
            throw new NotLoadedException("jnr", firstLine(e), e);
        }
    }

    private static <T> T bind(Class<T> functions, String library, String part) throws NotLoadedException {
        try {
            return LibraryLoader.create(functions).failImmediately().load(library);
        } catch (LinkageError | RuntimeException e) {
            throw new NotLoadedException(part, library + ": " + firstLine(e), e);
        }
    }

    private static String firstLine(Throwable error) {
        Throwable cause = error;
        for (int depth = 0; depth < 8 && cause.getCause() != null; depth++) {
            cause = cause.getCause();
        }
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }

    /** On older kernels, a fork would otherwise move registered pages away from under the device. */
    private void prepareForFork() {
        if (!kernelCopiesPinnedPages() && ibverbs.ibv_fork_init() != 0) {
            LOG.warn("ibv_fork_init failed, so this process must not fork while RDMA is in use");
        }
    }

    private boolean kernelCopiesPinnedPages() {
        try {
            return ibverbs.ibv_is_fork_initialized() == Ibverbs.FORK_UNNEEDED;
        } catch (UnsatisfiedLinkError olderLibrary) {
            return false;
        }
    }
}
