package io.jlnet.example;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Reads and writes the volumes of one {@link BlockServer}. A whole file is one call, however large it is. */
public final class BlockClient implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(30);

    private final Buffers buffers;
    private final RpcClient rpc;
    private final Nid server;

    /** Makes a client; it connects at the first call. */
    public BlockClient(Node node, Nid server) {
        this.buffers = node.buffers();
        this.rpc = Rpc.client(node);
        this.server = server;
    }

    /** Returns a volume's length. */
    public long stat(String volume) throws IOException {
        return await(call(BlockProtocol.STAT, volume, 0)).getLong();
    }

    /** Fills a buffer from a volume. */
    public void read(String volume, long offset, Buffer into) throws IOException {
        await(call(BlockProtocol.READ, volume, offset).sink(into));
    }

    /** Stores a buffer in a volume. */
    public void write(String volume, long offset, Buffer from) throws IOException {
        await(call(BlockProtocol.WRITE, volume, offset).source(from));
    }

    /** Makes a volume the same as a file. */
    public void copyIn(Path path, String volume) throws IOException {
        try (FileChannel file = FileChannel.open(path, READ)) {
            long length = file.size();
            write(volume, 0, buffers.file(file, 0, length));
            await(call(BlockProtocol.TRUNCATE, volume, length));
        }
    }

    /** Makes a file the same as a volume. */
    public void copyOut(String volume, Path path) throws IOException {
        long length = stat(volume);
        try (FileChannel file = FileChannel.open(path, READ, WRITE, CREATE, TRUNCATE_EXISTING)) {
            read(volume, 0, buffers.file(file, 0, length));
        }
    }

    private Call call(int operation, String volume, long offset) {
        return rpc.newCall(server, BlockProtocol.SERVICE)
                .operation(operation)
                .body(BlockProtocol.request(volume, offset))
                .checksums(true)
                .timeout(TIMEOUT);
    }

    private static ByteBuffer await(Call call) throws IOException {
        try {
            return call.send().join();
        } catch (CompletionException e) {
            // The caller may reuse its buffer as soon as this returns.
            call.whenReleased().join();
            throw e.getCause() instanceof LnetException failure ? failure : new IOException(e);
        }
    }

    @Override
    public void close() {
        rpc.close();
    }
}
