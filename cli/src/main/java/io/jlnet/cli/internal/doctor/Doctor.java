package io.jlnet.cli.internal.doctor;

import io.jlnet.cli.internal.doctor.kernel.KernelDiagnosis;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code jlnetctl doctor}: examines this host, a snapshot of another, or the paths to a peer. */
public final class Doctor {
    private Doctor() {}

    public static Reply run(Path socket, Request request) throws IOException {
        if (request.has("peer")) {
            return PeerDoctor.run(socket, request);
        }
        if (request.has("source")) {
            throw new IllegalArgumentException("--source is where the check of a --peer starts");
        }
        if (request.has("timeout")) {
            throw new IllegalArgumentException("--timeout is for the answers of a --peer");
        }
        Map<String, String> asked = new HashMap<>();
        if (request.has("if")) {
            asked.put("asked/if", request.text("if"));
        }
        if (request.has("net")) {
            asked.put("asked/net", HostDiagnosis.netOf(request.text("net")).toString());
        }
        if (request.has("for-node") || request.has("accept-port") || request.has("service-port")) {
            asked.put(KernelDiagnosis.FOR_NODE, "yes");
        }
        if (request.has("from")) {
            for (String live : List.of("save", "accept-port", "service-port")) {
                if (request.has(live)) {
                    throw new IllegalArgumentException("--from reads nothing of this host, so it takes no --" + live);
                }
            }
            return KernelDiagnosis.report(
                    SnapshotFile.read(Path.of(request.text("from"))).with(asked), List.of());
        }
        List<String> warnings = new ArrayList<>();
        Snapshot host = new SnapshotCollector(socket, request, warnings).take(asked);
        if (request.has("save")) {
            SnapshotFile.write(host, Path.of(request.text("save")));
        }
        return KernelDiagnosis.report(host, warnings);
    }
}
