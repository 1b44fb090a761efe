package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A client, or a server with a port, that runs in an {@link Agent} beside the node that jlnetctl manages. */
public record ExtraNode(Agent agent, String nid) implements AutoCloseable {

    /** Starts a server of checked calls if the NIDs have a port, and otherwise a client. */
    public static ExtraNode start(Agent agent, String... nids) {
        return new ExtraNode(
                agent, agent.call("extra-start " + String.join(" ", nids)).ok());
    }

    public void assertReaches(String peer) {
        assertThat(run("ping " + peer + " PT30S")).startsWith("answered by ").contains(peer);
    }

    public void assertTurnedAwayBy(String peer) {
        assertThat(run("ping " + peer + " PT30S")).startsWith("one-node-per-address: ");
    }

    /** For a client that may have to wait for the plain NID until its time is up, which is therefore short. */
    public void assertKeptFrom(String peer) {
        Eventually.holds(() -> assertThat(run("ping " + peer + " PT2S")).startsWith("one-node-per-address: "));
    }

    /** Starts calls with checked bulk both ways. */
    public void startCalling(ExtraNode server) {
        run("calls " + server.nid);
    }

    /** Waits for the calls under way, and then for a read and a write of each size. */
    public void awaitMoreCalls() {
        long wanted = Long.parseLong(report()[0]) + 3;
        Eventually.holds(() -> assertThat(Long.parseLong(report()[0])).isGreaterThanOrEqualTo(wanted));
    }

    /** Waits until the last change of transport is to this one. */
    void awaitWay(String way) {
        Eventually.holds(() -> assertThat(List.of(report()[2].split(","))).endsWith(way));
    }

    /** Lets its calls end. Fails if a call did, if a handler ran twice or if a byte was wrong. */
    public void finishCalls() {
        run("calls-stop");
        report();
    }

    private String[] report() {
        return run("calls-report").split(";", -1);
    }

    private String run(String command) {
        return agent.call("extra " + nid + " " + command).ok();
    }

    @Override
    public void close() {
        run("close");
    }
}
