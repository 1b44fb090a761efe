package io.jlnet.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.ServiceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Writes to the head of a chain of {@link BlockServer}s, and reads from its tail. It waits out their restarts. */
public final class BlockClient implements AutoCloseable {
    /** With the pauses between them, these last about half a minute. */
    private static final int MAX_TRIES = 36;

    private final Buffers buffers;
    private final RpcClient rpc;
    private final Nid head;
    private final Nid tail;

    /** Makes a client; it connects at the first call. */
    public BlockClient(Node node, List<Nid> chain, String token) {
        this.buffers = node.buffers();
        this.rpc = Rpc.client(node, BlockProtocol.sending(token));
        this.head = chain.get(0);
        this.tail = chain.get(chain.size() - 1);
    }

    /** Makes or replaces a block. When this returns, every server has it. */
    public void put(String name, Buffer from) throws IOException {
        retry(newCall(head, BlockProtocol.PUT, name).source(from));
    }

    /** Reads a block into the start of a buffer, and returns its length. */
    public long get(String name, Buffer into) throws IOException {
        Call call = newCall(tail, BlockProtocol.GET, name).sink(into);
        retry(call);
        return call.pushed();
    }

    /** Returns a block's length. */
    public long stat(String name) throws IOException {
        return retry(newCall(tail, BlockProtocol.STAT, name)).getLong();
    }

    /** Waits up to half an hour until a block exists, and returns its length. */
    public long watch(String name) throws IOException {
        return retry(newCall(tail, BlockProtocol.WATCH, name)).getLong();
    }

    /** Returns the names of all blocks, in order. */
    public List<String> list() throws IOException {
        ByteBuffer names = retry(newCall(tail, BlockProtocol.LIST, ""));
        return UTF_8.decode(names).toString().lines().toList();
    }

    /** Makes a block the same as a file. */
    public void copyIn(Path path, String name) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            put(name, buffers.file(file, 0, file.size()));
        }
    }

    /** Makes a file the same as a block. A failure leaves the file as it was. */
    public void copyOut(String name, Path path) throws IOException {
        Path draft = Path.of(path + "." + System.nanoTime());
        try (FileChannel file = FileChannel.open(draft, CREATE_NEW, READ, WRITE)) {
            file.truncate(get(name, buffers.file(file, 0, BlockProtocol.MAX_LENGTH)));
            Files.move(draft, path, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Call newCall(Nid server, int operation, String name) {
        return rpc.newCall(server, BlockProtocol.SERVICE)
                .operation(operation)
                .body(UTF_8.encode(name))
                .checksums(true)
                .timeout(Duration.ofMinutes(30));
    }

    /** Every operation is idempotent, so a call is repeated even if it may have run. */
    private static ByteBuffer retry(Call call) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return call.call();
            } catch (LnetException e) {
                if (tries == MAX_TRIES || !mayPass(e)) {
                    throw e;
                }
            }
            try {
                Thread.sleep(Math.min(1000, 10L << tries));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    private static boolean mayPass(LnetException failure) {
        return switch (failure.reason()) {
            case BUSY, CLOSING, CALL_AGAIN, SHUT_DOWN, OUTCOME_UNKNOWN -> true;
            case NOT_LISTENING, PEER_REFUSED, NO_SUCH_SERVICE -> true;
            default -> failure instanceof ServiceException error && error.code() == BlockProtocol.CHAIN_BROKEN;
        };
    }

    @Override
    public void close() {
        rpc.close();
    }
}
