package io.jlnet.o2ib.fake;

/** A completion channel. */
final class FakeChannel extends Resource {
    private final Session owner;
    private int notifications;

    FakeChannel(Session owner) {
        super(owner.host, "completion channel", owner);
        this.owner = owner;
    }

    void signal() {
        notifications++;
        owner.notifications++;
        owner.completionSignal.raise();
    }

    void take(int most) {
        int taken = Math.min(most, notifications);
        owner.notifications -= taken;
        notifications -= taken;
    }

    @Override
    void onFreed() {
        take(notifications);
    }
}
