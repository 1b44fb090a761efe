package io.jlnet.rpc;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.access.Accessors;
import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.access.ClientSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The settings of an {@link RpcClient}. Immutable; each {@code with} method returns a changed copy. */
public final class ClientOptions {
    static {
        Accessors.register(ClientOptions.class, ClientOptions::settings);
    }

    private final List<ClientInterceptor> interceptors = new ArrayList<>();
    private int maxBodyBytes = BodyLimit.DEFAULT;

    private ClientOptions() {}

    /** Returns the default settings. */
    public static ClientOptions defaults() {
        return new ClientOptions();
    }

    /** Sets the most bytes in the body of a request or a reply: from 16 KiB to 1 GiB, and 64 MiB by default. */
    public ClientOptions withMaxBodyBytes(int bytes) {
        return changed(copy -> copy.maxBodyBytes = BodyLimit.checked(bytes));
    }

    /** Adds an interceptor for all calls, after any earlier ones. Each send then allocates. */
    public ClientOptions withInterceptor(ClientInterceptor interceptor) {
        return changed(copy -> copy.interceptors.add(requireNonNull(interceptor)));
    }

    private ClientSettings<ClientInterceptor> settings() {
        return new ClientSettings<>(List.copyOf(interceptors), maxBodyBytes);
    }

    private ClientOptions changed(Consumer<ClientOptions> change) {
        ClientOptions copy = new ClientOptions();
        copy.maxBodyBytes = maxBodyBytes;
        copy.interceptors.addAll(interceptors);
        change.accept(copy);
        return copy;
    }
}
