package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;

/** Names the tcp interface that stands beside an o2ib one, or in for it. */
public final class Twins {
    private Twins() {}

    public static Nid of(Nid rdma) {
        return Nid.of(rdma.address(), Net.of(Net.TCP.type(), rdma.net().number()));
    }
}
