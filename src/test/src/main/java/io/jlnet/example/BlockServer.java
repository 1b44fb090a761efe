package io.jlnet.example;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Keeps each volume in a file. It moves bulk a chunk at a time, so a call of any size needs little memory. */
public final class BlockServer {
    private static final int CHUNK = 4 << 20;
    private static final Pattern VOLUME_NAME = Pattern.compile("\\w[\\w.-]{0,127}");

    private record Target(Path file, long offset) {}

    private final Buffers buffers;
    private final Path folder;

    private BlockServer(Buffers buffers, Path folder) {
        this.buffers = buffers;
        this.folder = folder;
    }

    /** Serves the files in a folder until the result is closed. */
    public static RpcServer start(Node node, Path folder) {
        BlockServer store = new BlockServer(node.buffers(), folder);
        return Rpc.serve(
                node,
                Service.named(BlockProtocol.SERVICE)
                        .with(BlockProtocol.STAT, store::stat)
                        .with(BlockProtocol.READ, store::read)
                        .with(BlockProtocol.WRITE, store::write)
                        .with(BlockProtocol.TRUNCATE, store::truncate)
                        // Each running call holds one chunk of the node's pool.
                        .withQuotas(16, 4));
    }

    private void stat(Request request) throws IOException {
        try (FileChannel file = open(targetOf(request), READ)) {
            request.reply(ByteBuffer.allocate(Long.BYTES).putLong(0, file.size()));
        }
    }

    private void read(Request request) throws IOException {
        Target target = targetOf(request);
        try (FileChannel file = open(target, READ);
                Buffer chunk = chunkFor(request)) {
            for (long done = 0; done < request.bulkLength(); done += CHUNK) {
                Buffer part = chunk.slice(0, Math.min(CHUNK, request.bulkLength() - done));
                for (ByteBuffer bytes = part.bytes(); bytes.hasRemaining(); ) {
                    if (file.read(bytes, target.offset + done + bytes.position()) < 0) {
                        throw new ServiceException(BlockProtocol.BAD_REQUEST, "the read goes past the volume's end");
                    }
                }
                request.push(done, part).join();
            }
        }
        request.reply();
    }

    private void write(Request request) throws IOException {
        Target target = targetOf(request);
        try (FileChannel file = open(target, WRITE, CREATE);
                Buffer chunk = chunkFor(request)) {
            for (long done = 0; done < request.bulkLength(); done += CHUNK) {
                Buffer part = chunk.slice(0, Math.min(CHUNK, request.bulkLength() - done));
                request.pull(done, part).join();
                for (ByteBuffer bytes = part.bytes(); bytes.hasRemaining(); ) {
                    file.write(bytes, target.offset + done + bytes.position());
                }
            }
            file.force(false);
        }
        request.reply();
    }

    private void truncate(Request request) throws IOException {
        Target target = targetOf(request);
        try (FileChannel file = open(target, WRITE, CREATE)) {
            file.truncate(target.offset);
        }
        request.reply();
    }

    private Buffer chunkFor(Request request) throws LnetException {
        return buffers.allocate((int) Math.min(CHUNK, request.bulkLength()));
    }

    private Target targetOf(Request request) throws ServiceException {
        ByteBuffer body = request.body();
        long offset = body.remaining() < Long.BYTES ? -1 : body.getLong();
        String name = StandardCharsets.UTF_8.decode(body).toString();
        if (offset < 0 || !VOLUME_NAME.matcher(name).matches()) {
            throw new ServiceException(
                    BlockProtocol.BAD_REQUEST,
                    "an offset is not negative, and a volume's name has letters, digits, '_', '.' and '-'");
        }
        return new Target(folder.resolve(name), offset);
    }

    private static FileChannel open(Target target, OpenOption... options) throws IOException {
        try {
            return FileChannel.open(target.file, options);
        } catch (NoSuchFileException e) {
            throw new ServiceException(BlockProtocol.NO_SUCH_VOLUME, "there is no volume " + target.file.getFileName());
        }
    }
}
