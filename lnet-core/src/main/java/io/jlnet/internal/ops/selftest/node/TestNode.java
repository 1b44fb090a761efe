package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.OnLoop;
import io.jlnet.internal.ops.selftest.srpc.RequestDispatcher;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Node;
import java.time.Duration;

/** Lets a console use a node as a test client and as a test server. Started and closed off the loop. */
public final class TestNode implements AutoCloseable {
    /** The kernel's defaults. */
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(100);

    private static final Duration RPC_TIMEOUT = Duration.ofSeconds(64);
    private static final int MAX_FRAMEWORK_REQUESTS = 256;

    private final Loop loop;
    private final Payloads payloads;
    private final TestSessions sessions;
    private final RequestDispatcher tests;
    private final RequestDispatcher framework;

    private TestNode(Node node, Duration sessionTimeout) {
        Srpc srpc = new Srpc(node, RPC_TIMEOUT);
        loop = node.loop();
        payloads = new Payloads(node.buffers(), Node.MTU, Node.MTU);
        sessions = new TestSessions(srpc, sessionTimeout, this::onSessionEnd);
        tests = new RequestDispatcher(
                srpc, SrpcService.TEST_PORTAL, TestClient.MAX_UNITS, rpc -> new TestHandler(rpc, payloads));
        framework = new RequestDispatcher(
                srpc,
                SrpcService.FRAMEWORK_PORTAL,
                MAX_FRAMEWORK_REQUESTS,
                rpc -> new FrameworkHandler(rpc, sessions, srpc, payloads));
    }

    public static TestNode start(Node node) {
        return start(node, SESSION_TIMEOUT);
    }

    /** A session ends once its console has been silent for the time-out. */
    public static TestNode start(Node node, Duration sessionTimeout) {
        TestNode started = new TestNode(node, sessionTimeout);
        started.runOnLoop(() -> {
            started.tests.open();
            started.framework.open();
        });
        return started;
    }

    private void onSessionEnd() {
        tests.abortAll();
        payloads.trim();
    }

    /** Ends the session, and gives back the memory. Call before closing the node. */
    @Override
    public void close() {
        runOnLoop(() -> {
            sessions.end();
            framework.close();
            tests.close();
            payloads.close();
        });
    }

    private void runOnLoop(Runnable task) {
        OnLoop.run(loop, task).join();
    }
}
