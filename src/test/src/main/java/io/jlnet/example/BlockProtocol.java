package io.jlnet.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jlnet.rpc.ClientOptions;
import io.jlnet.rpc.ServerInterceptor;
import io.jlnet.rpc.ServiceException;
import java.security.MessageDigest;

/** What the store's clients and servers agree on. A request's body is a block's name in UTF-8. */
final class BlockProtocol {
    static final String SERVICE = "example.blocks";
    static final long MAX_LENGTH = 64L << 30;

    /** Replies with the block's length. */
    static final int STAT = 1;
    /** Pushes the block into the caller's sink. */
    static final int GET = 2;
    /** Makes the caller's source the block, here and on the rest of the chain. */
    static final int PUT = 3;
    /** Replies with the names of all blocks, one to a line. */
    static final int LIST = 4;
    /** As {@link #STAT}, but waits until the block exists. */
    static final int WATCH = 5;

    static final int NO_SUCH_BLOCK = 2;
    /** A later server of the chain did not take the block. Try again. */
    static final int CHAIN_BROKEN = 11;

    static final int BAD_TOKEN = 13;
    static final int BAD_REQUEST = 22;

    private BlockProtocol() {}

    static ClientOptions sending(String token) {
        return ClientOptions.defaults().withInterceptor(call -> call.metadata("token", token));
    }

    static ServerInterceptor requiring(String token) {
        return call -> {
            String given = call.metadata().getOrDefault("token", "");
            if (!MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8))) {
                throw new ServiceException(BAD_TOKEN, "the token is wrong");
            }
        };
    }
}
