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
    /** Above 1023, so that it needs no root. */
    private static final int PORT = Integer.getInteger("blocks.port", 9880);

    private static final String USAGE = """
            usage: BlockStore NID serve FOLDER
                   BlockStore NID put SERVER_NID FILE VOLUME
                   BlockStore NID get SERVER_NID VOLUME FILE
                   BlockStore NID stat SERVER_NID VOLUME
            NID is this host's, such as 10.0.0.1@o2ib.""";

    private BlockStore() {}

    /** Runs one command; the server runs until it is stopped. */
    public static void main(String[] args) throws InterruptedException {
        String command = args.length < 2 ? "" : args[1];
        if (args.length != Map.of("serve", 3, "put", 5, "get", 5, "stat", 4).getOrDefault(command, -1)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try (Node node = new NodeBuilder()
                .net(NetConfig.of(Nid.resolve(args[0])))
                .acceptPort(PORT)
                .servicePort(PORT)
                .start()) {
            if (command.equals("serve")) {
                serve(node, Files.createDirectories(Path.of(args[2])));
            } else {
                runClient(node, command, args);
            }
        } catch (IOException | IllegalArgumentException e) {
            System.err.println(command + " failed: " + (e instanceof LnetException ? e.getMessage() : e));
            System.exit(1);
        }
    }

    private static void serve(Node node, Path folder) throws InterruptedException {
        RpcServer server = BlockServer.start(node, folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            node.close();
        }));
        System.out.println("serving " + folder + " at " + node.nids().get(0));
        Thread.currentThread().join();
    }

    private static void runClient(Node node, String command, String[] args) throws IOException {
        try (BlockClient client = new BlockClient(node, Nid.resolve(args[2]))) {
            switch (command) {
                case "put" -> client.copyIn(Path.of(args[3]), args[4]);
                case "get" -> client.copyOut(args[3], Path.of(args[4]));
                default -> System.out.println(client.stat(args[3]));
            }
        }
    }
}
