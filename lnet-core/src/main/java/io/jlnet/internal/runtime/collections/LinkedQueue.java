package io.jlnet.internal.runtime.collections;

import org.jspecify.annotations.Nullable;

/** An intrusive doubly linked queue, with removal from the middle in constant time. Not thread-safe. */
public final class LinkedQueue<T extends Linked<T>> {
    private @Nullable T head;
    private @Nullable T tail;
    private int size;

    public void add(T element) {
        T last = tail;
        enter(element);
        tail = element;
        if (last == null) {
            head = element;
        } else {
            ((Linked<T>) last).next = element;
            ((Linked<T>) element).previous = last;
        }
    }

    public void addFirst(T element) {
        enter(element);
        join(element, head);
        head = element;
    }

    /** Adds an element just ahead of one that is in this queue. */
    public void addBefore(T present, T element) {
        enter(element);
        join(present.previous(), element);
        join(element, present);
    }

    private void enter(Linked<T> links) {
        if (links.queue != null) {
            throw new IllegalStateException("already queued");
        }
        links.queue = this;
        size++;
    }

    private void join(@Nullable T first, @Nullable T second) {
        if (first == null) {
            head = second;
        } else {
            ((Linked<T>) first).next = second;
        }
        if (second == null) {
            tail = first;
        } else {
            ((Linked<T>) second).previous = first;
        }
    }

    public @Nullable T peek() {
        return head;
    }

    public @Nullable T peekLast() {
        return tail;
    }

    public @Nullable T poll() {
        T first = head;
        if (first != null) {
            Linked<T> links = first;
            T second = links.next;
            head = second;
            if (second == null) {
                tail = null;
            } else {
                ((Linked<T>) second).previous = null;
                links.next = null;
            }
            links.queue = null;
            size--;
        }
        return first;
    }

    /** Returns whether the element was in this queue. */
    public boolean remove(T element) {
        Linked<T> links = element;
        if (links.queue != this) {
            return false;
        }
        join(links.previous, links.next);
        links.previous = null;
        links.next = null;
        links.queue = null;
        size--;
        return true;
    }

    /** Takes the element out of whichever queue it is in, and returns whether it was in one. */
    public static <T extends Linked<T>> boolean unlink(T element) {
        LinkedQueue<T> queue = ((Linked<T>) element).queue;
        return queue != null && queue.remove(element);
    }

    public boolean contains(T element) {
        return ((Linked<T>) element).queue == this;
    }

    public boolean isEmpty() {
        return head == null;
    }

    public int size() {
        return size;
    }
}
