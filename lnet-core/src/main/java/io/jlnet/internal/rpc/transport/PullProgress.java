package io.jlnet.internal.rpc.transport;

import io.jlnet.lnet.Buffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** How far a handler's pull has filled its buffer, for the calls that offer that buffer onward. Only the loop changes it. */
public final class PullProgress {
    public final Buffer buffer;

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile long arrived;
    private volatile @Nullable Exception failure;

    PullProgress(Buffer buffer) {
        this.buffer = buffer;
    }

    /** Returns how many bytes from the buffer's start are there, and have passed their checksums. */
    public long arrived() {
        return arrived;
    }

    public @Nullable Exception failure() {
        return failure;
    }

    public void addListener(Runnable listener) {
        listeners.add(listener);
    }

    public void removeListener(Runnable listener) {
        listeners.remove(listener);
    }

    public void advance(long bytes) {
        if (bytes > arrived) {
            arrived = bytes;
            tell();
        }
    }

    public void fail(Exception why) {
        failure = why;
        tell();
    }

    private void tell() {
        listeners.forEach(Runnable::run);
    }
}
