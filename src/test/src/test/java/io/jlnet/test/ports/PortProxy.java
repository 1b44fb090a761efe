package io.jlnet.test.ports;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** Forwards a port in user space, as docker-proxy does. It ends with its process. */
final class PortProxy {
    private PortProxy() {}

    static void start(int port, String toAddress, int toPort) throws IOException {
        ServerSocket listener = new ServerSocket(port);
        new Thread(() -> {
                    try (listener) {
                        while (true) {
                            Socket outer = listener.accept();
                            Socket inner = new Socket(toAddress, toPort);
                            new Thread(() -> copy(outer, inner)).start();
                            new Thread(() -> copy(inner, outer)).start();
                        }
                    } catch (IOException e) {
                        System.out.println("the proxy has stopped: " + e);
                    }
                })
                .start();
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException expected) {
            // The other direction has closed both.
        }
    }
}
