package io.jlnet.internal.host;

import io.jlnet.lnet.Nid;

/**
 * An address of this host, as a NID.
 *
 * @param speedMbit 0 if unknown
 */
public record HostInterface(Nid nid, String name, long speedMbit) {
    /** Returns the interface's own name, without an alias label. */
    public String link() {
        return name.split(":", 2)[0];
    }
}
