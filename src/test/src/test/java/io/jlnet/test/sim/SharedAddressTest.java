package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.rpc.server.Server;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerListener;
import io.jlnet.rpc.Request;
import io.jlnet.test.sim.RpcScenario.Outcomes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each process on an address is a peer of its own. In virtual time, on both drivers. */
class SharedAddressTest {
    private static final int HOLD = 0;
    private static final int ANSWER = 1;
    private static final int QUOTA = 128;
    private static final int PORTAL = 5;

    private final List<Request> held = new ArrayList<>();
    private RpcScenario run;
    private Workload workload;
    private Server service;

    /** A server, and on another host two clients, a plain node and two servers with ports. */
    private void start(String rails, boolean serverHasPort) {
        List<MachineConfig> hosts = MachineConfig.withDefaults(2, List.of(rails.split(" ", -1)));
        MachineConfig shared = hosts.get(1);
        run = new RpcScenario(List.of(
                serverHasPort ? hosts.get(0).as("server", MachineConfig.CLIENT.withPort(9001)) : hosts.get(0),
                shared.as("first", MachineConfig.CLIENT),
                shared.as("second", MachineConfig.CLIENT),
                shared,
                shared.as("9001", MachineConfig.CLIENT.withPort(9001)),
                shared.as("9002", MachineConfig.CLIENT.withPort(9002))));
        workload = new Workload(run.cluster);
        service = run.serve(each -> each.with(HOLD, held::add).with(ANSWER, Request::reply));
    }

    @AfterEach
    void close() {
        run.close();
    }

    private Job start(JobSpec.Kind kind, Machine from, Machine to) {
        return workload.start(new JobSpec(kind, from, Nid.ANY, to, to.nids.get(0), 50_000, 10 * Clock.SECOND, true));
    }

    private void assertBulkMoves(Machine client, long seconds) {
        List<Job> jobs =
                List.of(start(JobSpec.Kind.PULL, client, run.server), start(JobSpec.Kind.PUSH, client, run.server));
        run.await(seconds, () -> jobs.stream().allMatch(Job::isReleased));
        assertThat(jobs).allSatisfy(job -> assertThat(job.failure).isNull());
    }

    private static boolean usesRdma(Machine from, Machine to) {
        return from.node.admin.transportTo(to.nids.get(0)).net().isRdma();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aClientFailsOverToTcpAndComesBackWithTheServersBulk(boolean serverHasPort) {
        start("o2ib tcp", serverHasPort);
        Machine client = run.clients.get(0);
        int rail = NetworkPaths.addressOf(client.nids.get(0));
        assertBulkMoves(client, 1);
        for (int round = 0; round < 2; round++) {
            run.context.pass(round * 60L * Clock.SECOND);
            Runnable mend = run.cluster.paths.cut((from, to) -> from == rail);
            assertBulkMoves(client, 10);
            run.context.pass(30 * Clock.SECOND);
            assertBulkMoves(client, 1);
            assertThat(List.of(usesRdma(client, run.server), usesRdma(run.server, client)))
                    .containsOnly(false);

            mend.run();
            for (int second = 0; second < 30; second++) {
                assertBulkMoves(client, 1);
                run.context.pass(Clock.SECOND);
            }
            assertThat(List.of(usesRdma(client, run.server), usesRdma(run.server, client)))
                    .containsOnly(true);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aFullQuotaAndADeathTouchNoOtherProcess(String net) {
        start(net, true);
        Outcomes kept = new Outcomes();
        Machine doomed = run.clients.get(0);
        Nid gone = doomed.nids.get(0);
        Outcomes lost = new Outcomes();
        for (int i = 0; i < QUOTA; i++) {
            lost.send(run.call(doomed, HOLD).timeout(Duration.ofHours(1)));
        }
        run.context.pass(Clock.SECOND);
        run.clients.stream()
                .skip(1)
                .forEach(other -> kept.send(run.call(other, HOLD).timeout(Duration.ofHours(1))));
        run.await(1, () -> held.size() == QUOTA + 4);

        run.kill(doomed, true);
        run.context.pass(20 * Clock.SECOND);
        assertThat(held)
                .allMatch(request -> request.isCancelled() == request.peer().equals(gone));
        held.subList(QUOTA, QUOTA + 4).forEach(Request::reply);
        run.await(1, kept::areAllIn);
        assertThat(kept.replies).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void aStoppedOrRestartedProcessCostsTheOthersNoCreditAndNoConnection(String net) {
        start(net, true);
        run.clients.forEach(client -> assertBulkMoves(client, 1));
        Machine stopped = run.clients.get(0);
        Machine restarted = run.clients.get(3);
        List<Machine> others = List.of(run.clients.get(1), run.clients.get(2), run.clients.get(4));
        List<Nid> down = new ArrayList<>();
        run.server.node.api.addPeerListener(new PeerListener() {
            @Override
            public void onDown(Nid nid, LnetException why) {
                down.add(nid);
            }

            @Override
            public void onRestart(Nid nid) {
                down.add(nid);
            }
        });
        stopped.node.pauses.begin(3600 * Clock.SECOND);
        for (int i = 0; i < 64; i++) {
            start(JobSpec.Kind.PUT, run.server, stopped);
        }
        run.kill(restarted, true);
        run.context.pass(Clock.SECOND);
        assertThat(run.server.node.engine.peers.get(stopped.nids.get(0)).credits.isIdle())
                .isFalse();
        assertBulkMoves(restarted, 1);
        others.forEach(other -> assertBulkMoves(other, 1));
        run.context.pass(120 * Clock.SECOND);
        others.forEach(other -> assertBulkMoves(other, 1));
        assertThat(down).containsOnly(stopped.nids.get(0), restarted.nids.get(0));
    }

    /** On the wire, all their headers name the same plain NID. */
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib", "o2ib tcp"})
    void anEntryForOneProcessMatchesNoOther(String rails) {
        start(rails, true);
        List<String> matched = new ArrayList<>();
        for (int i = 0; i < run.clients.size(); i++) {
            Nid meant = run.clients.get(i).nids.get(0);
            run.server
                    .node
                    .api
                    .newMatchEntry()
                    .portal(PORTAL)
                    .matchBits(i)
                    .from(meant)
                    .options(MatchOption.PUT, MatchOption.GET)
                    .attach(event -> matched.add(meant + " " + event.initiator()));
        }
        run.clients.forEach(client -> assertBulkMoves(client, 1));
        for (Machine client : run.clients) {
            for (int i = 0; i < run.clients.size(); i++) {
                var put = client.node
                        .api
                        .newTransfer()
                        .to(run.server.nids.get(0))
                        .portal(PORTAL)
                        .matchBits(i)
                        .put();
                run.await(60, put::isDone);
                assertThat(put.isCompletedExceptionally()).isEqualTo(run.clients.get(i) != client);
            }
        }
        assertThat(matched)
                .isEqualTo(run.clients.stream()
                        .map(each -> each.nids.get(0) + " " + each.nids.get(0))
                        .toList());
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"tcp", "o2ib tcp"})
    void departedClientsAreForgottenEverywhere(String rails) {
        start(rails, true);
        Machine client = run.clients.get(0);
        for (int life = 0; life < (rails.equals("tcp") ? 2000 : 200); life++) {
            Outcomes outcomes = new Outcomes();
            outcomes.send(run.call(client, ANSWER));
            if (life % 10 == 0) {
                outcomes.send(run.call(client, HOLD));
                start(JobSpec.Kind.PULL, client, run.server);
            }
            run.await(1, () -> outcomes.replies == 1);
            Incarnation old = client.node;
            run.kill(client, true);
            run.await(6, () -> client.node != old);
            run.context.pass(100 * Clock.MILLI);
        }
        assertThat(heldNids()).as("before they expire").hasSizeGreaterThan(50);
        run.context.pass(1200 * Clock.SECOND);
        // Reused objects keep the NID that they last served.
        assertThat(heldNids()).hasSizeLessThan(16);
    }

    private Map<Nid, String> heldNids() {
        return HeldNids.ofClients(run.server.node.engine, service);
    }
}
