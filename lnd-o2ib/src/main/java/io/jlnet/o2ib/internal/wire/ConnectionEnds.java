package io.jlnet.o2ib.internal.wire;

import io.jlnet.lnet.Nid;

/** The two ends of a connection, which every message on it names. A stamp is an incarnation; 0 is unknown. */
public record ConnectionEnds(Nid local, long localStamp, Nid peer, long peerStamp) {}
