package io.jlnet.example;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The block store as a program. The same code runs on tcp and on o2ib; only the NIDs differ. */
public final class BlockStore {
    private static final String USAGE = """
            usage: BlockStore NID[,NEXT] serve FOLDER
                   BlockStore CHAIN put FILE BLOCK
                   BlockStore CHAIN get BLOCK FILE
                   BlockStore CHAIN stat BLOCK
                   BlockStore CHAIN watch BLOCK
                   BlockStore CHAIN list
            A NID is a server's, such as 10.0.0.1:9880@o2ib. CHAIN has them all, from head to tail, with commas.
            Servers and clients must have the same STORE_TOKEN in their environment, or none.""";

    private static final Map<String, Integer> WORDS =
            Map.of("serve", 3, "put", 4, "get", 4, "stat", 3, "watch", 3, "list", 2);
    private static final String TOKEN = System.getenv().getOrDefault("STORE_TOKEN", "");

    private BlockStore() {}

    /** Runs one command; the server runs until it is stopped. */
    public static void main(String[] args) throws InterruptedException {
        String command = args.length < 2 ? "" : args[1];
        if (args.length != WORDS.getOrDefault(command, -1)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try {
            List<Nid> chain = new ArrayList<>();
            for (String nid : args[0].split(",", -1)) {
                chain.add(Nid.resolve(nid));
            }
            if (command.equals("serve")) {
                serve(chain, Files.createDirectories(Path.of(args[2])));
            } else {
                runClient(chain, command, args);
            }
        } catch (IOException | IllegalArgumentException e) {
            System.err.println(command + " failed: " + (e instanceof LnetException ? e.getMessage() : e));
            System.exit(1);
        }
    }

    private static void serve(List<Nid> chain, Path folder) throws LnetException, InterruptedException {
        Node node = new NodeBuilder().net(NetConfig.of(chain.get(0))).start();
        BlockServer server = new BlockServer(node, folder, chain.size() > 1 ? chain.get(1) : null, TOKEN);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            node.close();
        }));
        System.out.println("serving " + folder + " at " + node.nids().get(0));
        Thread.currentThread().join();
    }

    private static void runClient(List<Nid> chain, String command, String[] args) throws IOException {
        try (Node node = new NodeBuilder().start();
                BlockClient client = new BlockClient(node, chain, TOKEN)) {
            switch (command) {
                case "put" -> client.copyIn(Path.of(args[2]), args[3]);
                case "get" -> client.copyOut(args[2], Path.of(args[3]));
                case "stat" -> System.out.println(client.stat(args[2]));
                case "watch" -> System.out.println(client.watch(args[2]));
                default -> client.list().forEach(System.out::println);
            }
        }
    }
}
