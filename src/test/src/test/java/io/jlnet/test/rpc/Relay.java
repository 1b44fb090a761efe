package io.jlnet.test.rpc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards the connections to one port of a loopback address to another port, and can cut them. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(InetAddress address, int port, int targetPort) throws IOException {
        listener = new ServerSocket(port, 16, address);
        var unused = threads.submit(() -> {
            while (true) {
                Socket near = listener.accept();
                Socket far = new Socket(address, targetPort, near.getInetAddress(), 0);
                sockets.addAll(List.of(near, far));
                threads.execute(() -> copy(near, far));
                threads.execute(() -> copy(far, near));
            }
        });
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // Cut, which both nodes notice.
        }
    }

    void cut() {
        for (Socket socket; (socket = sockets.poll()) != null; ) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdown();
    }
}
