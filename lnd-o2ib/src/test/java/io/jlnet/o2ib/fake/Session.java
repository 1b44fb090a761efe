package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.ControlEvent;
import java.util.ArrayDeque;
import java.util.List;

/** One opening of the verbs: its events, and the threads that wait on it. */
final class Session extends Resource {
    final Signal eventSignal = new Signal(host.onEvent);
    final Signal completionSignal = new Signal(host.onCompletion);
    final ArrayDeque<ControlEvent> events = new ArrayDeque<>();

    boolean usesDevice;
    boolean awaitsEvents;
    boolean eventsWoken;
    boolean completionsWoken;
    int notifications;

    Session(FakeHost host) {
        super(host, "event channel");
        host.sessions.add(this);
    }

    void deliver(ControlEvent event) {
        events.add(event);
        eventSignal.raise();
    }

    ControlEvent nextEvent() {
        fabric.progress();
        ControlEvent event = events.poll();
        if (event instanceof CmEvent cm && cm.kind() == CmEvent.Kind.ESTABLISHED) {
            ((FakeId) fabric.find(cm.id())).onEstablishedRead();
        }
        return event;
    }

    /** Drops an id's unread events. Requests that a listener never saw are refused. */
    void purge(FakeId id) {
        for (ControlEvent event : List.copyOf(events)) {
            if (event instanceof CmEvent cm && cm.listenerId() == id.handle) {
                fabric.find(cm.id()).free();
            }
        }
        events.removeIf(event -> event instanceof CmEvent cm && cm.id() == id.handle);
    }

    void awaitEvents() {
        while (true) {
            synchronized (fabric) {
                awaitsEvents = !eventsWoken && events.isEmpty() && isLive();
                if (!awaitsEvents) {
                    eventsWoken = false;
                    return;
                }
            }
            eventSignal.await(Long.MAX_VALUE);
        }
    }

    void awaitCompletions(long timeoutNanos) {
        long start = System.nanoTime();
        while (true) {
            long left = timeoutNanos - (System.nanoTime() - start);
            synchronized (fabric) {
                fabric.progress();
                if (completionsWoken || notifications > 0 || timeoutNanos <= 0 || left <= 0 || !isLive()) {
                    completionsWoken = false;
                    return;
                }
            }
            completionSignal.await(left);
        }
    }

    @Override
    void onFreed() {
        host.sessions.remove(this);
        eventSignal.raise();
        completionSignal.raise();
    }
}
