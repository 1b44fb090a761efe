package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * One side of a closed loop, the same for jlnet and its Java rivals: {@code depth} requests of {@code size} bytes are
 * under way, each delivered whole and answered by a small reply.
 *
 * <p>{@code Load jlnet|jlnet-rpc|netty|jucx serve|send SERVER CLIENT PORT SIZE DEPTH SECONDS sleep|spin}
 */
public record Load(String server, String client, int port, int size, int depth, int seconds, boolean spin) {
    /** A transport under test. Both methods may return while its threads go on. */
    interface Transport {
        void serve(Load load) throws Exception;

        void send(Load load, Meter meter) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Transport transport = switch (args[0]) {
            case "jlnet" -> new PutLoad();
            case "jlnet-rpc" -> new RpcLoad();
            case "netty" -> new NettyLoad();
            case "jucx" -> new JucxLoad();
            default -> throw new IllegalArgumentException(args[0]);
        };
        int[] numbers = Arrays.stream(args, 4, 8).mapToInt(Integer::parseInt).toArray();
        Load load = new Load(args[2], args[3], numbers[0], numbers[1], numbers[2], numbers[3], args[8].equals("spin"));
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Meter.abort(thrown));
        if (args[1].equals("serve")) {
            transport.serve(load);
            System.out.println("ready");
            TimeUnit.SECONDS.sleep(load.seconds + 120L);
        } else {
            Meter meter = new Meter(load.depth == 1);
            transport.send(load, meter);
            meter.report(load);
        }
        Runtime.getRuntime().halt(0);
    }

    Node startNode(String address) throws LnetException {
        return new NodeBuilder()
                .net(NetConfig.of(Nid.parse(address)).withPeerCredits(Math.max(8, Math.min(depth, 255))))
                .acceptPort(port)
                .executor(Runnable::run)
                .progress(spin ? Progress.BUSY_POLLING : Progress.THREAD)
                .start();
    }
}
