package io.jlnet.test.grpc;

import io.grpc.ManagedChannel;
import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.RootAllocator;

/**
 * The guests' programs in GrpcInGuestTest, with RDMA on one rail and TCP on the other. The test reads what they print,
 * and tells the client to go on by making a file in the folder.
 *
 * <p>{@code InGuest serve|call SERVER FOLDER}
 */
public final class InGuest implements PeerListener {
    private static final int FLIGHT_MIB = 4;
    private static final int MOST_TICKS = 2400;
    private static final int TICK_MILLIS = 250;

    /** What a card gets by default: 2.1 s, which is longer than the time to fail over. */
    private static final int CARDS_ACK_TIMEOUT = 19;

    private final List<String> ways = new CopyOnWriteArrayList<>();
    private final CheckedFlight flight = new CheckedFlight(new RootAllocator(), FLIGHT_MIB);

    private InGuest() {}

    public static void main(String[] args) {
        try (Node node = new NodeBuilder()
                .net(NetConfig.of(Net.O2IB, "eth0").withAckTimeout(CARDS_ACK_TIMEOUT))
                .net(NetConfig.of(Net.TCP, "eth1"))
                .unlisted()
                .start()) {
            InGuest program = new InGuest();
            InetSocketAddress server = new InetSocketAddress(args[1], 50051);
            if (args[0].equals("serve")) {
                program.serve(Transport.over(node), server, Path.of(args[2]));
            } else {
                program.call(node, server, Path.of(args[2]));
            }
            long faults = node.counters().protocolErrors() + node.counters().exceptions();
            System.out.println(faults == 0 ? "ended well" : "FAILED with " + faults + " protocol errors or exceptions");
        } catch (Exception | Error e) {
            System.out.println("FAILED");
            e.printStackTrace(System.out);
        }
        Runtime.getRuntime().halt(0);
    }

    private void serve(Transport transport, InetSocketAddress address, Path folder) throws Exception {
        transport
                .server(address)
                .addService(flight.service(Executors.newCachedThreadPool()))
                .addService(CheckedCall.service())
                .build()
                .start();
        Files.createFile(folder.resolve("serving"));
        await(folder.resolve("stop"), () -> {});
    }

    private void call(Node node, InetSocketAddress server, Path folder) throws Exception {
        ManagedChannel channel = Transport.over(node).client(server).build();
        await(folder.resolve("serving"), () -> {});
        flight.getAndPut(channel);
        System.out.println("Flight is done");
        await(folder.resolve("stream"), () -> {});

        node.addPeerListener(this);
        CheckedCall call = new CheckedCall(channel);
        call.start();
        await(folder.resolve("finish"), () -> {
            call.ended.getNow(null);
            report(call);
        });
        call.finish();
        call.ended.get(1, TimeUnit.MINUTES);
        report(call);
    }

    private void report(CheckedCall call) {
        System.out.println("seen " + call.progress() + ";" + String.join(",", ways) + ";");
    }

    @Override
    public void onTransportChange(PeerTransport now) {
        ways.add(now.net() + (now.isDegraded() ? " degraded" : ""));
    }

    private static void await(Path file, Runnable meanwhile) throws InterruptedException {
        for (int tick = 0; !Files.exists(file); tick++) {
            if (tick == MOST_TICKS) {
                throw new IllegalStateException("there is no " + file);
            }
            meanwhile.run();
            Thread.sleep(TICK_MILLIS);
        }
    }
}
