package io.jlnet.test.kernel;

import io.jlnet.test.guest.Bed;
import java.nio.file.Files;

/** A Lustre file system in the memory of guest 1, mounted by guest 2. */
final class LustreFileSystem {
    static final String MOUNT_POINT = "/run/client";

    /** In the order of loading. */
    private static final String CLIENT_MODULES = "obdclass ptlrpc fld fid lmv osc lov mdc mgc lustre";

    private static final String SERVER_MODULES = CLIENT_MODULES + " lfsck lquota osd_wbcfs mgs mdd mdt lod ofd osp";

    /** The time-outs are short so that a lost request is soon sent again. */
    private static final String LOAD = """
            modprobe crc-t10dif
            for module in %s; do insmod $module.ko; done
            lctl set_param at_max=15 bulk_timeout=10
            """;

    private static final String UNLOAD = "rmmod $(printf '%%s\\n' %s | tac)";

    private final Bed bed;
    private final KernelLnet server;
    private final KernelLnet client;

    LustreFileSystem(Bed bed, KernelLnet server, KernelLnet client) {
        this.bed = bed;
        this.server = server;
        this.client = client;
    }

    static boolean canBeServedBy(String version) {
        return Files.exists(KernelLnet.folderOf(version).resolve("osd_wbcfs.ko"));
    }

    void mount(String serverNid) {
        bed.both(guest -> {
            if (guest == bed.one()) {
                serve(serverNid);
            } else {
                client.sh(LOAD.formatted(CLIENT_MODULES)).ok();
            }
        });
        // A target that is still starting refuses the client, which tries again at its next ping.
        client.sh("lctl set_param ping_interval=3; mkdir -p %1$s; mount.lustre %2$s:/demo %1$s"
                        .formatted(MOUNT_POINT, serverNid))
                .ok();
    }

    private void serve(String nid) {
        // mount.lustre looks for its back end's library in $LUSTRE/utils.
        server.sh(LOAD.formatted(SERVER_MODULES) + """
                mkdir -p /run/mdt /run/ost; ln -sfn "$PWD" /run/utils
                export LUSTRE=/run OSD_WBC_FSNAME=demo OSD_WBC_INDEX=0 OSD_WBC_MGS_NID=%s
                OSD_WBC_TGT_TYPE=MDT OSD_WBC_PRIMARY_MDT=1 mount.lustre lustre-wbcfs /run/mdt
                OSD_WBC_TGT_TYPE=OST mount.lustre lustre-wbcfs /run/ost
                lctl set_param 'mdt.*.identity_upcall=NONE'
                """.formatted(nid)).ok();
    }

    /** For a test that allows no reconnect, which a busy guest must then not cause. */
    void lengthenTimeouts() {
        // Not on the server, whose unmount waits for one time-out.
        client.sh("lctl set_param at_max=600 at_min=100").ok();
    }

    /** Returns what a reconnect or an eviction changes in the client's imports. */
    String imports() {
        return client.sh("lctl get_param -n '*.*.import' | grep -E ' (state|connection_attempts|generation):'")
                .ok();
    }

    void unmount() {
        client.sh("umount " + MOUNT_POINT + "\n" + UNLOAD.formatted(CLIENT_MODULES))
                .ok();
        server.sh("umount /run/mdt /run/ost\n" + UNLOAD.formatted(SERVER_MODULES))
                .ok();
    }
}
