package io.jlnet.test.sim;

import java.util.PriorityQueue;

/** Virtual time, in nanoseconds from 0, and all that is yet to happen. */
final class Clock {
    static final long MICRO = 1000;
    static final long MILLI = 1000 * MICRO;
    static final long SECOND = 1000 * MILLI;

    private record Event(long time, long serial, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(serial, other.serial);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long now;
    private long serial;

    long now() {
        return now;
    }

    void after(long delay, Runnable action) {
        events.add(new Event(now + delay, serial++, action));
    }

    /** Runs the next event; or, if none is due by the limit, moves there and returns false. */
    boolean step(long limit) {
        if (events.isEmpty() || events.peek().time > limit) {
            now = limit;
            return false;
        }
        Event next = events.remove();
        now = next.time;
        next.action.run();
        return true;
    }
}
