package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether user space can reach an RDMA device: libraries, providers and device nodes. */
public final class LibraryChecks {
    private static final String CONTAINER =
            "give a container the device nodes, as with 'docker run --device /dev/infiniband'";
    /** Kernel drivers whose provider has another name. */
    private static final Map<String, String> PROVIDERS = Map.of(
            "mlx5_core", "mlx5",
            "mlx5_core.sf", "mlx5",
            "mlx4_core", "mlx4",
            "ib_qib", "ipathverbs",
            "bnxt_en", "bnxt_re",
            "ice", "irdma",
            "i40e", "irdma",
            "qede", "qedr",
            "hfi1", "hfi1verbs",
            "hns3", "hns");

    private LibraryChecks() {}

    /**
     * Names a failure to load native code.
     *
     * @param part {@code libibverbs}, {@code librdmacm}, {@code folder} for where code is unpacked, {@code jnr} or
     *     {@code shim}
     */
    public static Finding notLoaded(String part, String error) {
        return switch (part) {
            case "libibverbs" ->
                HostCause.NO_RDMA_LIBRARY.broken(
                        "cannot load libibverbs",
                        error,
                        "install libibverbs1 and ibverbs-providers (Debian, Ubuntu), libibverbs (RHEL), or libibverbs1 and libibverbs (SUSE)");
            case "librdmacm" ->
                HostCause.NO_RDMA_LIBRARY.broken(
                        "cannot load librdmacm",
                        error,
                        "install librdmacm1 (Debian, Ubuntu, SUSE) or librdmacm (RHEL)");
            case "folder" ->
                HostCause.SHIM_NOT_LOADABLE.broken(
                        "jlnet's native library cannot run from the temporary folder",
                        error,
                        "set the system property java.io.tmpdir to another folder; for jlnetctl,"
                                + " JLNET_JAVA_OPTS=-Djava.io.tmpdir=FOLDER");
            case "jnr" ->
                HostCause.SHIM_NOT_LOADABLE.broken(
                        "jnr-ffi cannot load its own native library",
                        error,
                        "if the temporary folder is noexec or read-only, set the system property jffi.extract.dir to"
                                + " another");
            default ->
                HostCause.SHIM_NOT_LOADABLE.broken(
                        "cannot load jlnet's native library",
                        error,
                        "build jlnet on this host with gcc, make and rdma-core's headers, or set the system property"
                                + " jlnet.shim.path to this release's shim for this CPU");
        };
    }

    public static @Nullable Finding loading(Snapshot host) {
        return host.has("libraries/failed")
                ? notLoaded(host.text("libraries/failed"), host.text("libraries/error"))
                : null;
    }

    /** Returns what keeps this process from opening a port's device, or null. */
    static @Nullable Finding access(RdmaPort port) {
        Snapshot host = port.host();
        String verbs = port.ofDevice("uverbs");
        if (verbs.equals("none")) {
            return HostCause.NO_DEVICE_NODE.broken(
                    port.device() + " is not offered to user space",
                    "/sys/class/infiniband_verbs has no entry for it",
                    "modprobe ib_uverbs");
        }
        Finding found = node(host, "rdma_cm", "modprobe rdma_ucm, or " + CONTAINER);
        String mknod = "mknod -m 666 " + Shell.quote("/dev/infiniband/" + verbs) + " c $(tr : ' ' <"
                + Shell.quote("/sys/class/infiniband_verbs/" + verbs + "/dev") + ")";
        found = found != null ? found : node(host, verbs, CONTAINER + "; on a host: " + mknod);
        return found != null ? found : provider(port);
    }

    private static @Nullable Finding node(Snapshot host, String name, String toMake) {
        String path = "/dev/infiniband/" + name;
        String state = host.text("nodes/" + name);
        if (state.equals("missing")) {
            return HostCause.NO_DEVICE_NODE.broken(
                    path + " is missing", "the kernel has " + EvidenceText.list(host.names("rdma")), toMake);
        }
        return state.startsWith("denied")
                ? HostCause.DEVICE_NODE_DENIED.broken(
                        "this user may not open " + path,
                        "reading and writing are " + state,
                        "chmod 666 " + Shell.quote(path)
                                + "; the kernel makes it so, unless a udev rule says otherwise")
                : null;
    }

    private static @Nullable Finding provider(RdmaPort port) {
        Snapshot host = port.host();
        String opened = port.ofDevice("open");
        if (opened.isEmpty() || opened.equals("ok")) {
            return null;
        }
        if (opened.startsWith("denied")) {
            return HostCause.DEVICE_NODE_DENIED.broken(
                    "this process may not open " + port.device(),
                    "its device node's mode allows it, yet opening is " + opened,
                    CONTAINER + ", or lift DevicePolicy and PrivateDevices under systemd");
        }
        String driver = port.ofDevice("driver");
        String provider = PROVIDERS.getOrDefault(driver, driver);
        List<String> installed = host.words("libraries/providers");
        if (opened.equals("unlisted") && !installed.contains(provider)) {
            return HostCause.NO_RDMA_PROVIDER.broken(
                    port.device() + " is in sysfs, but no provider of libibverbs takes it",
                    "its driver is " + EvidenceText.orUnknown(driver)
                            + ", and the providers that are installed and registered"
                            + " are " + (installed.isEmpty() ? "none" : String.join(" ", installed)) + "; "
                            + versions(port),
                    "install ibverbs-providers (Debian, Ubuntu), libibverbs (RHEL) or the vendor's provider, and keep its"
                            + " file in /etc/libibverbs.d");
        }
        return HostCause.RDMA_VERSION_MISMATCH.broken(
                "libibverbs cannot open " + port.device() + ", most likely because kernel and user space do not match",
                (opened.equals("unlisted") ? "the provider " + provider + " is installed but declines it" : opened)
                        + "; its device nodes are in order; " + versions(port),
                "install the kernel modules and the libraries from one source, the distribution or one OFED release, and"
                        + " reboot; the kernel's log tells of a fault in the card itself");
    }

    private static String versions(RdmaPort port) {
        Snapshot host = port.host();
        // OFED's drivers carry its release, and mlx_compat shows that they are OFED's.
        String release = host.text(host.has("modules/mlx5_core") ? "modules/mlx5_core" : "modules/mlx4_core");
        String ofed = host.has("modules/mlx_compat") ? (" with OFED " + release).stripTrailing() : "";
        return "kernel " + EvidenceText.orUnknown(host.text("kernel")) + ofed
                + ", device ABI " + EvidenceText.orUnknown(port.ofDevice("abi")) + ", libibverbs "
                + EvidenceText.orUnknown(host.text("libraries/libibverbs"));
    }
}
