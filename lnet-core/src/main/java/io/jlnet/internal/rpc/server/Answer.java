package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The outcome of a handler, ready to send. */
record Answer(ReplyStatus status, int code, ByteBuffer body) {
    private static final int MAX_CHARACTERS = 1000;

    static Answer of(ReplyStatus status, int code) {
        return new Answer(status, code, OutgoingMessage.NO_BODY);
    }

    /** Only a {@link ServiceException} is meant for the caller. Any other's text might leak the server's secrets. */
    static Answer of(Throwable thrown) {
        Throwable cause = thrown;
        if ((thrown instanceof ExecutionException || thrown instanceof CompletionException)
                && thrown.getCause() != null) {
            cause = thrown.getCause();
        }
        if (cause instanceof ServiceException error) {
            return new Answer(ReplyStatus.SERVICE_ERROR, error.code(), text(error.getMessage()));
        }
        if (cause instanceof LnetException failure && failure.reason() == Reason.BAD_CHECKSUM) {
            return new Answer(
                    ReplyStatus.BAD_CHECKSUM, 0, text("the bytes that the server got are not those that were sent"));
        }
        return new Answer(ReplyStatus.HANDLER_FAILED, 0, text("an exception, which is in the server's log"));
    }

    static Answer tooLarge(int code, String why) {
        return new Answer(ReplyStatus.TOO_LARGE, code, text(why));
    }

    static ByteBuffer text(@Nullable String message) {
        String text = Objects.requireNonNullElse(message, "");
        return StandardCharsets.UTF_8.encode(text.substring(0, Math.min(text.length(), MAX_CHARACTERS)));
    }
}
