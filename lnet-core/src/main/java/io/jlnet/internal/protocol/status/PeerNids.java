package io.jlnet.internal.protocol.status;

import io.jlnet.lnet.Nid;
import java.util.List;

/** What a configuration says of a peer. The primary NID comes first. */
public record PeerNids(List<Nid> nids, boolean multiRail, boolean configured) {}
