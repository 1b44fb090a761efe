package io.jlnet.internal.host;

import io.jlnet.lnet.NetConfig;

/** A host that has every address, for nodes whose driver touches no real network. */
public final class ImaginaryHost implements Host {
    private final long lockedMemoryLimit;
    private final int pageSize;

    public ImaginaryHost() {
        this(Long.MAX_VALUE);
    }

    public ImaginaryHost(long lockedMemoryLimit) {
        this(lockedMemoryLimit, 4096);
    }

    public ImaginaryHost(long lockedMemoryLimit, int pageSize) {
        this.pageSize = pageSize;
        this.lockedMemoryLimit = lockedMemoryLimit;
    }

    @Override
    public HostInterface resolve(NetConfig config) {
        return new HostInterface(config.nid(), "fake0", 0);
    }

    @Override
    public Claim claim(HostInterface chosen) {
        return () -> {};
    }

    @Override
    public long lockedMemoryLimit() {
        return lockedMemoryLimit;
    }

    @Override
    public int pageSize() {
        return pageSize;
    }
}
