package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Locality;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Where a host's card is, and what has been asked for on its account. */
public final class Placement {
    public volatile Locality locality = Locality.NONE;
    /** Of the latest completion queue. */
    public volatile int vector;
    /** The NUMA node of each move. */
    public final List<Integer> nodes = new CopyOnWriteArrayList<>();

    public final AtomicLong hugeBytes = new AtomicLong();
    public final AtomicLong relaxedBytes = new AtomicLong();
}
