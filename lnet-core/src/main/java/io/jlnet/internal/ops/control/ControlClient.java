package io.jlnet.internal.ops.control;

import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** Sends a command to a node through its control socket. */
public final class ControlClient {
    private static final int MAX_REPLY_BYTES = 256 << 20;

    /** Collects a request's JSON, so that one that is too long is refused before any of it is sent. */
    private static final class JsonParts implements JsonWriter.Sink<LnetException> {
        final List<String> parts = new ArrayList<>();
        private long length;

        @Override
        public void accept(String part) throws LnetException {
            length += part.length();
            if (length > Request.MAX_BYTES) {
                throw new LnetException(
                        Reason.BAD_ARGUMENT, "the command is longer than " + Request.MAX_BYTES + " bytes");
            }
            parts.add(part);
        }
    }

    private ControlClient() {}

    /** Returns the node's reply, or null if no node listens there. */
    public static @Nullable Reply call(Path socket, Request request, Duration timeout) throws IOException {
        JsonParts json = new JsonParts();
        JsonWriter.write(request.toTree(), json);
        try (SocketChannel channel = connect(socket)) {
            return channel == null ? null : exchange(socket, channel, json.parts, timeout);
        }
    }

    private static Reply exchange(Path socket, SocketChannel channel, List<String> json, Duration timeout)
            throws LnetException {
        try (LineChannel line = new LineChannel(channel)) {
            line.writeLine(json, timeout);
            return Reply.fromJson(line.reader(MAX_REPLY_BYTES, timeout));
        } catch (SocketTimeoutException e) {
            throw new LnetException(
                    Reason.TIMED_OUT,
                    "the node at " + socket + " gave no answer in " + timeout.toSeconds()
                            + " s; it may be stopped, or out of descriptors",
                    e);
        } catch (IOException e) {
            throw new LnetException(Reason.CONNECTION_LOST, "lost the node at " + socket + ": " + e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw new LnetException(Reason.PROTOCOL_ERROR, "bad answer from " + socket + ": " + e.getMessage(), e);
        }
    }

    /** Returns a connection, or null if the socket is missing or its node has gone. */
    static @Nullable SocketChannel connect(Path socket) throws IOException {
        SocketFiles.requireShortEnough(socket);
        try {
            Path real = socket.toRealPath();
            if (!SocketFiles.isSocket(real)) {
                throw new LnetException(Reason.BAD_ARGUMENT, socket + " is not a socket");
            }
            if (SocketFiles.user() != 0) {
                SocketFiles.requireOwn(real);
            }
        } catch (NoSuchFileException e) {
            return null;
        } catch (AccessDeniedException e) {
            throw new LnetException(Reason.NOT_ALLOWED, "no permission to reach " + socket, e);
        }
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            // A blocking connect would wait for ever on the full backlog of a stopped node.
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(socket));
            // The file could have been swapped since it was looked at; the credentials cannot.
            SocketFiles.requireExpected(
                    socket, channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user());
            return channel;
        } catch (LnetException e) {
            channel.close();
            throw e;
        } catch (IOException e) {
            channel.close();
            if (e instanceof ConnectException || Files.notExists(socket)) {
                return null;
            }
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot connect to " + socket + ": " + e.getMessage(), e);
        }
    }
}
