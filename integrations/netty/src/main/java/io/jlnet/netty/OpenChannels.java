package io.jlnet.netty;

import io.jlnet.lnet.Node;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The channels of one node or one event loop, which close when it does. No selector holds them to do that. */
final class OpenChannels {
    interface Member {
        /** Closes the channel on its event loop. From any thread. */
        void closeNow();

        /** Frees what the channel holds, after its event loop has ended without closing it. */
        void abandon();
    }

    private static final Map<Object, OpenChannels> BY_OWNER = new ConcurrentHashMap<>();

    private final Set<Member> members = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    private OpenChannels() {}

    static OpenChannels of(Node node) {
        return of(node, open -> {
            var unused = node.whenClosed().whenComplete((nothing, failure) -> {
                BY_OWNER.remove(node);
                open.closeAll();
            });
        });
    }

    static OpenChannels of(EventLoop loop) {
        return of(loop, open -> {
            if (loop instanceof SingleThreadEventExecutor executor) {
                executor.addShutdownHook(open::closeAll);
            }
            var unused = loop.terminationFuture().addListener(terminated -> {
                BY_OWNER.remove(loop);
                open.members.forEach(Member::abandon);
            });
        });
    }

    private static OpenChannels of(Object owner, Consumer<OpenChannels> watch) {
        OpenChannels fresh = new OpenChannels();
        OpenChannels known = BY_OWNER.putIfAbsent(owner, fresh);
        if (known != null) {
            return known;
        }
        watch.accept(fresh);
        return fresh;
    }

    /** Returns false if the owner has ended, and so will not close the channel. */
    boolean add(Member member) {
        members.add(member);
        return !ended;
    }

    void remove(Member member) {
        members.remove(member);
    }

    private void closeAll() {
        ended = true;
        members.forEach(Member::closeNow);
    }
}
