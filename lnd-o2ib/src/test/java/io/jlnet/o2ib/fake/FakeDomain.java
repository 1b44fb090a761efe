package io.jlnet.o2ib.fake;

/** A protection domain. */
final class FakeDomain extends Resource {
    FakeDomain(Session owner) {
        super(owner.host, "domain", owner);
    }
}
