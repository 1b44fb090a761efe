package io.jlnet.cli.internal.doctor;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.LoopbackCheck;
import io.jlnet.internal.ops.doctor.LoopbackTransfer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Runs the loopback transfer on each healthy RDMA interface: in the running node, or else in a temporary one. */
final class Loopbacks {
    private Loopbacks() {}

    /** Returns facts for the snapshot. */
    static Map<String, String> test(Path socket, Snapshot host) {
        Map<String, String> facts = new HashMap<>();
        for (Nic nic : LoopbackCheck.interfacesToTest(host)) {
            facts.put("net/" + nic.name() + "/" + LoopbackCheck.FACT, test(socket, nic));
        }
        return facts;
    }

    private static String test(Path socket, Nic nic) {
        try {
            String ofNode = nic.host().has("node/pid") ? inRunningNode(socket, nic.name()) : "";
            return ofNode.isEmpty() ? inTemporaryNode(nic.name()) : ofNode;
        } catch (IOException e) {
            return LoopbackCheck.SKIPPED + Problem.of(e).descr();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return LoopbackCheck.SKIPPED + "interrupted";
        }
    }

    private static String inRunningNode(Path socket, String name) throws IOException {
        Request request = new Request("doctor loopback", Map.of("if", name));
        Reply reply = ControlClient.call(socket, request, LoopbackTransfer.TIMEOUT.multipliedBy(2));
        return reply != null && reply.result().get("loopback") instanceof String result ? result : "";
    }

    /** Uses a random net and port, so that it takes no NID or port from another node. It admits no peer. */
    private static String inTemporaryNode(String name) throws LnetException, InterruptedException {
        Random random = ThreadLocalRandom.current();
        Net net = Net.parse("o2ib" + random.nextInt(1000, 2000));
        NodeBuilder builder = new NodeBuilder()
                .unlisted()
                .servicePort(random.nextInt(20_000, 30_000))
                .allow(NidList.parse(Nid.LO.toString()))
                .net(NetConfig.of(net, name));
        try (ManagedNode node = (ManagedNode) builder.start()) {
            String result = LoopbackTransfer.test(node, name);
            return result.isEmpty() ? LoopbackCheck.SKIPPED + "its port is down" : result;
        } catch (LnetException e) {
            if (e.reason() != Reason.DEVICE_ERROR && e.reason() != Reason.NO_RDMA_DEVICE) {
                throw e;
            }
            return LoopbackCheck.NOT_STARTED + e.getMessage();
        }
    }
}
