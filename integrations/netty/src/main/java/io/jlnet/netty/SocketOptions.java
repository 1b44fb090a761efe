package io.jlnet.netty;

import io.netty.channel.ChannelOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The values of a channel's socket options. Most change nothing in a stream, but Netty warns of any that is refused. */
final class SocketOptions {
    private static final int BUFFER_BYTES = 1 << 20;
    private static final Map<ChannelOption<?>, Object> CONNECTION = Map.of(
            ChannelOption.ALLOW_HALF_CLOSURE, false,
            ChannelOption.SO_LINGER, -1,
            ChannelOption.TCP_NODELAY, true,
            ChannelOption.SO_KEEPALIVE, false,
            ChannelOption.SO_SNDBUF, BUFFER_BYTES,
            ChannelOption.SO_RCVBUF, BUFFER_BYTES,
            ChannelOption.SO_REUSEADDR, false,
            ChannelOption.IP_TOS, 0,
            ChannelOption.TCP_FASTOPEN_CONNECT, false);
    private static final Map<ChannelOption<?>, Object> LISTENER = Map.of(
            ChannelOption.SO_BACKLOG,
            4096,
            ChannelOption.SO_RCVBUF,
            BUFFER_BYTES,
            ChannelOption.SO_REUSEADDR,
            true,
            ChannelOption.TCP_FASTOPEN,
            0);

    /** Replaced at each change, so that channels share the defaults. */
    private volatile Map<ChannelOption<?>, Object> values;

    private SocketOptions(Map<ChannelOption<?>, Object> defaults) {
        values = defaults;
    }

    static SocketOptions ofConnection() {
        return new SocketOptions(CONNECTION);
    }

    static SocketOptions ofListener() {
        return new SocketOptions(LISTENER);
    }

    ChannelOption<?>[] known() {
        return values.keySet().toArray(new ChannelOption<?>[0]);
    }

    boolean has(ChannelOption<?> option) {
        return values.containsKey(option);
    }

    @SuppressWarnings("unchecked")
    <T> T get(ChannelOption<T> option) {
        return (T) Objects.requireNonNull(values.get(option));
    }

    /** Returns false for an option that is not a socket's. */
    synchronized boolean set(ChannelOption<?> option, Object value) {
        Object old = values.get(option);
        if (old == null) {
            return false;
        }
        if (value.getClass() != old.getClass()
                || (value instanceof Integer number && number < 0 && option != ChannelOption.SO_LINGER)) {
            throw new IllegalArgumentException(option + " cannot be " + value);
        }
        Map<ChannelOption<?>, Object> changed = new HashMap<>(values);
        changed.put(option, value);
        values = Map.copyOf(changed);
        return true;
    }
}
