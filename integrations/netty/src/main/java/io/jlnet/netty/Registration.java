package io.jlnet.netty;

import io.jlnet.lnet.Node;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Ties a channel to its event loop and its node. However often it is woken, it has one task on that loop. */
final class Registration implements OpenChannels.Member, Runnable {
    private final Channel channel;
    private final OpenChannels ofNode;
    private final Runnable work;
    private final Runnable release;
    private final AtomicBoolean queued = new AtomicBoolean();
    private volatile @Nullable OpenChannels ofLoop;
    private volatile boolean mustClose;

    Registration(Channel channel, Node node, Runnable work, Runnable release) {
        this.channel = channel;
        this.ofNode = OpenChannels.of(node);
        this.work = work;
        this.release = release;
    }

    void register() {
        OpenChannels open = OpenChannels.of(channel.eventLoop());
        ofLoop = open;
        boolean loopLives = open.add(this);
        if (!ofNode.add(this) || !loopLives) {
            mustClose = true;
        }
        wake();
    }

    void deregister() {
        OpenChannels open = ofLoop;
        ofLoop = null;
        if (open != null) {
            open.remove(this);
        }
        ofNode.remove(this);
    }

    /** Has the channel's work done on its event loop. From any thread. */
    void wake() {
        if (ofLoop != null && !queued.getAndSet(true)) {
            try {
                channel.eventLoop().execute(this);
            } catch (RejectedExecutionException e) {
                // The loop is ending, which closes the channel.
                queued.set(false);
            }
        }
    }

    @Override
    public void run() {
        queued.set(false);
        EventLoop loop = channel.eventLoop();
        if (ofLoop == null) {
            return;
        }
        if (!loop.inEventLoop()) {
            wake();
        } else if (mustClose || loop.isShuttingDown()) {
            // A loop that always has tasks may end without running its shutdown hooks.
            close();
        } else {
            work.run();
        }
    }

    @Override
    public void closeNow() {
        mustClose = true;
        if (channel.eventLoop().inEventLoop()) {
            close();
        } else {
            wake();
        }
    }

    @Override
    public void abandon() {
        release.run();
    }

    private void close() {
        channel.unsafe().close(channel.unsafe().voidPromise());
    }
}
