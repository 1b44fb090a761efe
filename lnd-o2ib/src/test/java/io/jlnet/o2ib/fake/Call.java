package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.Locale;

/** The native calls that a {@link FakeHost} counts and can be told to fail. */
public enum Call {
    CREATE_ID,
    SET_OPTION,
    BIND,
    QUERY_DEVICE,
    LISTEN,
    RESOLVE_ADDRESS,
    RESOLVE_ROUTE,
    CONNECT,
    ACCEPT,
    REJECT,
    ALLOCATE_DOMAIN,
    REGISTER,
    ALLOCATE_WINDOW,
    CREATE_CHANNEL,
    CREATE_COMPLETION_QUEUE,
    CREATE_QUEUE_PAIR,
    CONNECT_TO_ITSELF,
    POST_SENDS,
    POST_RECEIVES,
    POLL,
    REQUEST_NOTIFICATION;

    VerbsException failure(int errno) {
        String description = switch (errno) {
            case VerbsException.ENOMEM -> "Cannot allocate memory";
            case VerbsException.EACCES -> "Permission denied";
            case VerbsException.ENODEV -> "No such device";
            case VerbsException.EINVAL -> "Invalid argument";
            case VerbsException.EADDRINUSE -> "Address already in use";
            case VerbsException.EADDRNOTAVAIL -> "Cannot assign requested address";
            default -> "error " + errno;
        };
        return new VerbsException(name().toLowerCase(Locale.ROOT), errno, description);
    }
}
