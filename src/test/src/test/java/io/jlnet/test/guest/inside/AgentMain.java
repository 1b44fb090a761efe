package io.jlnet.test.guest.inside;

import io.jlnet.NodeBuilder;
import io.jlnet.cli.Main;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.SinkProtection;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A JVM in a guest that runs one connection's commands, and ends with it. */
public final class AgentMain {
    public static final String READY = "the agent listens";

    /** Ends an agent whose command hangs, so that the test fails with its stacks. */
    private static final long COMMAND_SECONDS = 240;

    private final ExtraNodes extras = new ExtraNodes();
    private HostedNode hosted;
    private Flood flood;
    private CheckedCalls calls;
    private ManyConnections connections;

    private AgentMain() {}

    /** Takes the address and the port to listen on. */
    public static void main(String[] arguments) throws Exception {
        var agent = new AgentMain();
        ExecutorService worker = Executors.newSingleThreadExecutor();
        try (var listener = new ServerSocket(Integer.parseInt(arguments[1]), 1, InetAddress.getByName(arguments[0]))) {
            System.out.println(READY);
            Socket host = listener.accept();
            var requests = new DataInputStream(new BufferedInputStream(host.getInputStream()));
            var replies = new DataOutputStream(new BufferedOutputStream(host.getOutputStream()));
            while (true) {
                String[] words = requests.readUTF().split(" ");
                var out = new StringWriter();
                var err = new StringWriter();
                Future<Integer> status =
                        worker.submit(() -> agent.run(words, new PrintWriter(out), new PrintWriter(err)));
                replies.writeInt(status.get(COMMAND_SECONDS, TimeUnit.SECONDS));
                replies.writeUTF(out.toString());
                replies.writeUTF(err.toString());
                replies.flush();
            }
        } catch (TimeoutException e) {
            Thread.getAllStackTraces().forEach((thread, stack) -> System.out.println(thread + " " + List.of(stack)));
        } finally {
            System.exit(0);
        }
    }

    private int run(String[] words, PrintWriter out, PrintWriter err) {
        if (words[0].equals("cli")) {
            return Main.run(Arrays.copyOfRange(words, 1, words.length), out, err);
        }
        try {
            runOwn(words, out);
            return 0;
        } catch (Exception | AssertionError e) {
            e.printStackTrace(err);
            return 1;
        }
    }

    private void runOwn(String[] words, PrintWriter out) throws Exception {
        switch (words[0]) {
            case "start" -> {
                var builder = new NodeBuilder();
                Stream.of(words).skip(1).map(Path::of).forEach(builder::config);
                hosted = new HostedNode(builder);
            }
            case "start-client" -> hosted = new HostedNode(new NodeBuilder().dialOnly());
            case "extra-start" ->
                out.print(extras.start(Stream.of(words).skip(1).map(Nid::parse).toList()));
            case "extra" ->
                out.print(extras.run(words[1], words[2], List.of(words).subList(3, words.length)));
            case "stop" -> stop();
            case "offer" -> Echo.offer(hosted.node);
            case "echo" ->
                Echo.check(hosted.node, Nid.parse(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3]));
            case "hold-mib" -> {
                for (int left = Integer.parseInt(words[1]); left > 0; left--) {
                    hosted.node.buffers().allocate(Node.MTU);
                }
            }
            case "send-file" -> Echo.sendFile(hosted.node, Nid.parse(words[1]));
            case "flood" -> {
                flood = new Flood();
                flood.start(hosted.node, Nid.parse(words[1]));
            }
            case "flood-state" -> out.print(flood.state());
            case "many-connections" -> {
                closeConnections();
                connections = new ManyConnections(
                        Stream.of(words[1].split(",")).map(Nid::parse).toList(), Integer.parseInt(words[2]));
                out.print(connections.visit(Nid.parse(words[3])));
            }
            case "invalid-write" -> {
                try (InvalidRemoteAccess invalidAccess = invalidAccess(words)) {
                    out.print(String.join(" ", invalidAccess.write()));
                }
            }
            case "invalid-read" -> {
                try (InvalidRemoteAccess invalidAccess = invalidAccess(words)) {
                    invalidAccess.read();
                }
            }
            case "impersonate-answer" -> {
                try (Impersonation impersonation = impersonation(words)) {
                    impersonation.answer();
                }
            }
            case "impersonate-push" -> {
                try (Impersonation impersonation = impersonation(words)) {
                    impersonation.push();
                }
            }
            case "heap-kib" -> {
                System.gc();
                out.print((Runtime.getRuntime().totalMemory()
                                - Runtime.getRuntime().freeMemory())
                        >> 10);
            }
            case "calls-serve" -> {
                calls = new CheckedCalls(hosted.node);
                calls.serve();
            }
            case "calls" -> {
                calls = new CheckedCalls(hosted.node);
                calls.call(Nid.parse(words[1]));
            }
            case "calls-report" -> out.print(calls.report());
            case "calls-forget" -> calls.forget();
            case "calls-stop" -> calls.stop();
            case "forwarded-bytes" ->
                out.print(((ManagedNode) hosted.node)
                        .inspect(Admin::router)
                        .forwarded()
                        .bytes());
            case "corrupt-reads" -> hosted.corruptReads();
            case "threads" ->
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .sorted()
                        .forEach(out::println);
            default -> throw new IllegalArgumentException("no command " + words[0]);
        }
    }

    private static InvalidRemoteAccess invalidAccess(String[] words) throws Exception {
        return new InvalidRemoteAccess(Nid.parse(words[1]), Nid.parse(words[2]), SinkProtection.valueOf(words[3]));
    }

    private static Impersonation impersonation(String[] words) throws Exception {
        return new Impersonation(Nid.parse(words[1]), Nid.parse(words[2]));
    }

    private void closeConnections() {
        if (connections != null) {
            connections.close();
            connections = null;
        }
    }

    private void stop() {
        closeConnections();
        if (calls != null) {
            calls.close();
            calls = null;
        }
        HostedNode stopping = hosted;
        hosted = null;
        try (extras) {
            if (stopping != null) {
                stopping.close();
            }
        }
    }
}
