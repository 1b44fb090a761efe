package io.jlnet.example;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The block store as a program. The same code runs on tcp and on o2ib; only the NIDs differ. */
public final class BlockStore {
    private static final String USAGE = """
            usage: BlockStore NID serve FOLDER
                   BlockStore NID put FILE VOLUME
                   BlockStore NID get VOLUME FILE
                   BlockStore NID stat VOLUME
            NID is the server's, such as 10.0.0.1:9880@o2ib.""";

    private BlockStore() {}

    /** Runs one command; the server runs until it is stopped. */
    public static void main(String[] args) throws InterruptedException {
        String command = args.length < 2 ? "" : args[1];
        if (args.length != Map.of("serve", 3, "put", 4, "get", 4, "stat", 3).getOrDefault(command, -1)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try {
            Nid server = Nid.resolve(args[0]);
            if (command.equals("serve")) {
                serve(server, Files.createDirectories(Path.of(args[2])));
            } else {
                runClient(server, command, args);
            }
        } catch (IOException | IllegalArgumentException e) {
            System.err.println(command + " failed: " + (e instanceof LnetException ? e.getMessage() : e));
            System.exit(1);
        }
    }

    private static void serve(Nid nid, Path folder) throws LnetException, InterruptedException {
        Node node = new NodeBuilder().net(NetConfig.of(nid)).start();
        RpcServer server = BlockServer.start(node, folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            node.close();
        }));
        System.out.println("serving " + folder + " at " + node.nids().get(0));
        Thread.currentThread().join();
    }

    private static void runClient(Nid server, String command, String[] args) throws IOException {
        try (Node node = new NodeBuilder().start();
                BlockClient client = new BlockClient(node, server)) {
            switch (command) {
                case "put" -> client.copyIn(Path.of(args[2]), args[3]);
                case "get" -> client.copyOut(args[2], Path.of(args[3]));
                default -> System.out.println(client.stat(args[2]));
            }
        }
    }
}
