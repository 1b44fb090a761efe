package io.jlnet.internal.protocol.policy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;

/** Gives the NID of the tcp interface that accompanies an o2ib one, or replaces it. */
public final class Twins {
    private Twins() {}

    public static Nid of(Nid rdma) {
        return Nid.of(rdma.address(), Net.of(Net.TCP.type(), rdma.net().number()))
                .withPortOf(rdma);
    }
}
