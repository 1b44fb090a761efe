package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;

/**
 * One end of a closed loop, the same for jlnet and its Java rivals: {@code depth} requests of {@code size} bytes are
 * under way, each delivered whole and answered by a small reply.
 *
 * <p>{@code Load CLASS serve|send SERVER CLIENT tcp|o2ib PORT SIZE DEPTH MODE [SETTING=VALUE...]}, where CLASS is a
 * {@link Transport} and MODE is its own business. Both ends print "ready". The sender then runs one slice for each
 * line {@code MILLIS WORK} that it reads, and prints its figures.
 */
public record Load(
        String server, String client, String net, int port, int size, int depth, String mode, Settings settings) {
    /** A transport under test. */
    public interface Transport {
        /** May return while its threads go on. */
        default void serve(Load load) throws Exception {}

        Sender connect(Load load, Meter meter) throws Exception;
    }

    /** Sends while the meter is open, and returns when nothing is under way. */
    public interface Sender {
        void run(String work, long millis) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Meter.abort(thrown));
        // Java's other output goes to the log. The JVM's own does not, so answers begin with "@".
        PrintWriter answers = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        var constructor = Class.forName(args[0]).asSubclass(Transport.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        Transport transport = constructor.newInstance();
        int[] numbers = Arrays.stream(args, 5, 8).mapToInt(Integer::parseInt).toArray();
        Settings settings = new Settings(List.of(args).subList(9, args.length));
        Load load = new Load(args[2], args[3], args[4], numbers[0], numbers[1], numbers[2], args[8], settings);
        Meter meter = new Meter(load.depth == 1);
        Sender sender = (work, millis) -> {};
        if (args[1].equals("serve")) {
            transport.serve(load);
        } else {
            sender = transport.connect(load, meter);
        }
        answers.println("@ready");
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] words = (line + " ").split(" ", 2);
            answers.println("@" + meter.measure(sender, words[1].strip(), Long.parseLong(words[0])));
        }
        Runtime.getRuntime().halt(0);
    }

    /** The net's number comes from the port, since nodes that live side by side cannot share a NID. */
    Nid nid(String address) {
        return Nid.parse(address + "@" + net + (1 + port % 500));
    }

    NodeBuilder builder(String address) {
        return new NodeBuilder()
                .net(NetConfig.of(nid(address)))
                .acceptPort(port)
                .servicePort(port);
    }

    Node startNode(String address) throws LnetException {
        return settings.applyTo(builder(address)).start();
    }

    /** Returns the same load for a further pair of nodes. */
    Load next(int step) {
        return new Load(server, client, net, port + step, size, depth, mode, settings);
    }

    /** Returns an open file of {@code size} bytes, all in the page cache. */
    FileChannel cachedFile() throws IOException {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) 1);
        Path file = Files.write(Files.createTempFile("jlnet-bench", ""), bytes);
        return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.DELETE_ON_CLOSE);
    }
}
