package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;

/** A snapshot's addresses, for matching {@code ip2nets} rules. */
record SnapshotHost(Snapshot facts) implements Host {
    @Override
    public List<HostInterface> addresses(Net net) {
        List<HostInterface> all = new ArrayList<>();
        for (Nic nic : Nic.all(facts)) {
            for (String address : nic.text("state").equals("down") ? List.<String>of() : nic.addresses()) {
                try {
                    // Anything else could be taken for a host name, and looked up.
                    if (address.matches("[0-9./]+|[0-9a-f]*:[0-9a-f]*:[0-9a-f:/]*")) {
                        all.add(new HostInterface(Nid.parse(address.split("/", 2)[0] + "@" + net), nic.name(), 0));
                    }
                } catch (IllegalArgumentException ignored) {
                    // A malformed fact is unknown.
                }
            }
        }
        return all;
    }

    @Override
    public HostInterface resolve(NetConfig config) throws LnetException {
        throw new LnetException(Reason.NOT_ALLOWED, "a snapshot has no interfaces to use");
    }

    @Override
    public Claim claim(HostInterface chosen) throws LnetException {
        throw new LnetException(Reason.NOT_ALLOWED, "a snapshot has no NIDs to claim");
    }

    @Override
    public long lockedMemoryLimit() {
        return Long.MAX_VALUE;
    }
}
