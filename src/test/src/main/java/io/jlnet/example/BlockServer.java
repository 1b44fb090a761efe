package io.jlnet.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server of the chain. Bulk moves straight between the network and files, so a block needs no memory. */
public final class BlockServer implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,127}");

    private final Buffers buffers;
    private final Path folder;
    private final @Nullable Nid next;
    private final RpcClient rpc;
    private final RpcServer server;
    /** Writes of one block take turns, so that every server sees them in the same order. */
    private final Object[] writeLocks = Stream.generate(Object::new).limit(256).toArray();

    private final Map<Request, String> watches = new ConcurrentHashMap<>();

    /** Serves the files in a folder until it is closed. {@code next} is the following server, or null for the tail. */
    public BlockServer(Node node, Path folder, @Nullable Nid next, String token) {
        this.buffers = node.buffers();
        this.folder = folder;
        this.next = next;
        this.rpc = Rpc.client(node, BlockProtocol.sending(token));
        this.server = Rpc.serve(
                node,
                Service.named(BlockProtocol.SERVICE)
                        .withInterceptor(BlockProtocol.requiring(token))
                        .with(BlockProtocol.PUT, this::put)
                        .with(BlockProtocol.GET, this::get)
                        .with(BlockProtocol.STAT, this::stat)
                        .with(BlockProtocol.LIST, this::list)
                        .with(BlockProtocol.WATCH, this::watch));
    }

    private void put(Request request) throws IOException {
        String name = nameIn(request);
        long length = request.sourceLength();
        if (length > BlockProtocol.MAX_LENGTH) {
            throw new ServiceException(BlockProtocol.BAD_REQUEST, "a block has at most 64 GiB");
        }
        Path draft = Files.createTempFile(folder, ".", ".draft");
        synchronized (writeLocks[Math.floorMod(name.hashCode(), writeLocks.length)]) {
            try (FileChannel file = FileChannel.open(draft, READ, WRITE)) {
                Buffer block = buffers.file(file, 0, length);
                CompletableFuture<Void> pulled = request.pull(0, block);
                try {
                    forward(request, name, block); // The next server pulls each piece as soon as it is here.
                } finally {
                    pulled.join(); // The node writes to the file until then.
                }
                file.force(false);
                Files.move(draft, folder.resolve(name), ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        watches.forEach((watch, watched) -> {
            if (watched.equals(name)) {
                endWatch(watch, length);
            }
        });
        request.reply();
    }

    private void forward(Request request, String name, Buffer block) throws ServiceException {
        if (next == null) {
            return;
        }
        try {
            rpc.newCall(next, BlockProtocol.SERVICE)
                    .operation(BlockProtocol.PUT)
                    .onBehalfOf(request)
                    .timeout(Duration.ofMinutes(30))
                    .body(UTF_8.encode(name))
                    .source(block)
                    .checksums(true)
                    .call();
        } catch (ServiceException e) {
            throw e;
        } catch (LnetException e) {
            throw new ServiceException(BlockProtocol.CHAIN_BROKEN, String.valueOf(e.getMessage()));
        }
    }

    private void get(Request request) throws IOException {
        try (FileChannel file = open(nameIn(request))) {
            if (file.size() > request.sinkLength()) {
                throw new ServiceException(BlockProtocol.BAD_REQUEST, "the block has " + file.size() + " bytes");
            }
            request.push(0, buffers.file(file, 0, file.size())).join();
        }
        request.reply();
    }

    private void stat(Request request) throws IOException {
        try (FileChannel file = open(nameIn(request))) {
            request.reply(ByteBuffer.allocate(Long.BYTES).putLong(0, file.size()));
        }
    }

    private void list(Request request) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            request.reply(UTF_8.encode(files.map(file -> file.getFileName().toString())
                    .filter(NAME.asMatchPredicate())
                    .sorted()
                    .collect(Collectors.joining("\n"))));
        }
    }

    private void watch(Request request) throws IOException {
        String name = nameIn(request);
        request.park();
        watches.put(request, name);
        var unused = request.whenCancelled().thenRun(() -> watches.remove(request));
        // Only now, so that no write falls between the look and the watch.
        if (Files.exists(folder.resolve(name))) {
            endWatch(request, Files.size(folder.resolve(name)));
        }
    }

    private void endWatch(Request watch, long length) {
        if (watches.remove(watch) != null) {
            watch.reply(ByteBuffer.allocate(Long.BYTES).putLong(0, length));
        }
    }

    private static String nameIn(Request request) throws ServiceException {
        String name = UTF_8.decode(request.body()).toString();
        if (!NAME.matcher(name).matches()) {
            throw new ServiceException(BlockProtocol.BAD_REQUEST, "a name has letters, digits, '_', '.' and '-'");
        }
        return name;
    }

    private FileChannel open(String name) throws IOException {
        try {
            return FileChannel.open(folder.resolve(name));
        } catch (NoSuchFileException e) {
            throw new ServiceException(BlockProtocol.NO_SUCH_BLOCK, "there is no block " + name);
        }
    }

    /** The server goes first, since the writes that it drains need the client. */
    @Override
    public void close() {
        server.close();
        rpc.close();
    }
}
