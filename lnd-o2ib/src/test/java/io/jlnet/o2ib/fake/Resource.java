package io.jlnet.o2ib.fake;

/** Anything with a handle. It must be freed before the resources that it was made from. */
abstract class Resource {
    final FakeHost host;
    final FakeFabric fabric;
    final int handle;

    private final String kind;
    private final Resource[] parents;
    private int dependants;

    Resource(FakeHost host, String kind, Resource... parents) {
        this.host = host;
        this.fabric = host.fabric;
        this.kind = kind;
        this.parents = parents;
        this.handle = fabric.enrol(this);
        for (Resource parent : parents) {
            parent.dependants++;
        }
    }

    /** Frees it, unless something still depends on it. */
    final void free() {
        if (dependants > 0) {
            fabric.violation(this + " was freed before " + dependants + " things that depend on it");
            return;
        }
        fabric.forget(this);
        for (Resource parent : parents) {
            parent.dependants--;
        }
        onFreed();
    }

    final boolean isLive() {
        return fabric.find(handle) == this;
    }

    final void addDependants(int count) {
        dependants += count;
    }

    void onFreed() {}

    @Override
    public final String toString() {
        return kind + " " + handle + " of host " + host.context;
    }
}
