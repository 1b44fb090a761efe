package io.jlnet.socket.internal.nio;

import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.jspecify.annotations.Nullable;

/** A channel's registration with the selector. */
abstract class Watched {
    private final Selector selector;
    private final SelectableChannel channel;
    private @Nullable SelectionKey key;
    private int wanted;
    private int bypassed;
    /** What the last select found. */
    int ready;

    Watched(Selector selector, SelectableChannel channel) {
        this.selector = selector;
        this.channel = channel;
    }

    /** Tells the handler of what is {@link #ready}. */
    abstract void dispatch();

    /** A handler that ran since the select may have lost interest. */
    final boolean isReady(int operations) {
        return (ready & wanted & operations) != 0;
    }

    final void want(int operations, boolean on) {
        int changed = on ? wanted | operations : wanted & ~operations;
        if (changed == wanted || !channel.isOpen()) {
            return;
        }
        wanted = changed;
        if (key != null) {
            key.interestOps(changed & ~bypassed);
            return;
        }
        try {
            key = channel.register(selector, changed & ~bypassed, this);
        } catch (ClosedChannelException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Withholds exactly these operations from the selector, while the poller tries them directly. */
    final void bypassSelector(int operations) {
        bypassed = operations;
        if (key != null && key.isValid()) {
            key.interestOps(wanted & ~bypassed);
        }
    }

    final void leaveSelector() {
        wanted = 0;
        if (key != null) {
            key.cancel();
            key = null;
        }
    }
}
