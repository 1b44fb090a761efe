package org.example.embedder;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Makes a call over tcp, tries o2ib, and says what native code each of them loaded. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        Set<String> before = nativeCode();
        String subnet = "127." + (1 + ProcessHandle.current().pid() % 250) + ".255.";
        int port = freePort();
        Service echo = Service.named("echo").with(0, request -> request.reply(request.body()));
        try (Node server = start(subnet + "1@tcp", port);
                Node client = start(subnet + "2@tcp", port);
                RpcServer serving = Rpc.serve(server, echo);
                RpcClient rpc = Rpc.client(client)) {
            ByteBuffer reply = rpc.newCall(server.nids().get(0), "echo")
                    .body(StandardCharsets.UTF_8.encode("hello"))
                    .send()
                    .join();
            System.out.println("reply: " + StandardCharsets.UTF_8.decode(reply));
            System.out.println("module: " + Node.class.getModule().getName());
            System.out.println("native code for tcp: " + loadedSince(before));
        }
        try (Node node = start("127.0.0.1@o2ib", port)) {
            System.out.println("o2ib: up");
        } catch (LnetException e) {
            System.out.println("o2ib: " + e.reason().code() + ": " + e.getMessage());
        }
        System.out.println("native code for o2ib: " + loadedSince(before));
    }

    private static Node start(String nid, int port) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(Nid.parse(nid)))
                .acceptPort(port)
                .servicePort(port)
                .start();
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    private static Set<String> loadedSince(Set<String> before) throws IOException {
        Set<String> now = nativeCode();
        now.removeAll(before);
        return now;
    }

    /** Returns the files that are mapped as code, other than the JDK's own. */
    private static Set<String> nativeCode() throws IOException {
        String jdk = Path.of(System.getProperty("java.home")).toRealPath() + "/";
        Set<String> files = new TreeSet<>();
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] fields = line.split(" +", 6);
            if (fields.length == 6 && fields[1].contains("x") && fields[5].startsWith("/")) {
                files.add(fields[5]);
            }
        }
        files.removeIf(file -> file.startsWith(jdk));
        return files;
    }
}
