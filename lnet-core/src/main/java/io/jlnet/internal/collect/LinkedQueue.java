package io.jlnet.internal.collect;

import org.jspecify.annotations.Nullable;

/** A queue threaded through its elements, with removal from the middle in constant time. Not thread-safe. */
public final class LinkedQueue<T extends Linked<T>> {
    private @Nullable T head;
    private @Nullable T tail;
    private int size;

    public void add(T element) {
        link(element, tail, null);
    }

    public void addFirst(T element) {
        link(element, null, head);
    }

    private void link(T element, @Nullable T previous, @Nullable T next) {
        Linked<T> links = element;
        if (links.queue != null) {
            throw new IllegalStateException("already queued");
        }
        links.queue = this;
        join(previous, element);
        join(element, next);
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

    public @Nullable T poll() {
        T first = head;
        if (first != null) {
            remove(first);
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

    public boolean isEmpty() {
        return head == null;
    }

    public int size() {
        return size;
    }
}
