package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.LinkHost;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerListener;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PeerLossTest extends Fabric implements PeerListener {
    private final TestNode a = node(A, A2);
    private final TestNode b = node(B);
    private final ScriptedLink link = a.link();
    private final List<String> heard = new ArrayList<>();

    @Override
    public void onUp(Nid nid) {
        heard.add("up");
    }

    @Override
    public void onDown(Nid nid, LnetException why) {
        heard.add("down " + why.reason());
    }

    @Override
    public void onRestart(Nid nid) {
        heard.add("restart");
    }

    @Test
    void tellsOfTheFirstConnectionTheLastAndANewIncarnation() {
        a.engine.liveness.listeners().add(this);
        LinkHost second = a.links.get(1).host;
        a.run(() -> {
            a.engine.peers.get(B);
            link.host.peerDown(B, REFUSED);
            link.host.peerDown(B, REFUSED);
            link.host.peerUp(B, 1000);
            second.peerUp(B, 1000);
            link.host.peerDown(B, REFUSED);
            second.peerDown(B, LOST);
            link.host.peerUp(B, 2000);
        });
        a.remove(link);
        assertThat(heard)
                .containsExactly("down NOT_LISTENING", "up", "down CONNECTION_LOST", "restart", "up", "down SHUT_DOWN");
    }

    @Test
    void failsOnlyWhatAwaitsAnAnswerOnThatPath() {
        node(C);
        Outcomes lost = put(a.transfer(B, 0));
        Outcomes otherPeer = put(a.transfer(C, 0));
        Outcomes otherInterface = put(a.transfer(B, 0).from(A2));
        a.run(() -> link.cut(B, LOST));
        lost.assertEnded("CONNECTION_LOST at RESPONSE");
        assertThat(otherPeer.heard).isEmpty();
        assertThat(otherInterface.heard).isEmpty();
    }

    @Test
    void aSendThatCompletesAfterThePeerWentDownFailsThen() {
        link.holdCompletions = true;
        Outcomes outcomes = put(a.transfer(B, 0));
        a.run(() -> link.cut(B, LOST));
        a.run(() -> link.holdCompletions = false);
        outcomes.assertEnded("CONNECTION_LOST at RESPONSE");
    }

    @Test
    void aMessageThatLeavesOnANewConnectionIsNotBlamedForTheOld() {
        attach(b.entry(0, MatchOption.PUT));
        put(a.transfer(B, 0));
        link.holdSends = true;
        Outcomes outcomes = put(a.transfer(B, 0));
        a.run(() -> link.cut(B, LOST));
        a.run(() -> link.transmit(link.waiting.remove()));
        outcomes.assertEnded("moved 0");
    }

    @Test
    void aRestartSeenOnOneInterfaceFailsWhatAnotherSentToTheOldIncarnation() {
        Outcomes old = put(a.transfer(B, 0));
        b.close();
        attach(node(B).entry(0, MatchOption.PUT));
        put(a.transfer(B, 0).from(A2)).assertEnded("moved 0");
        old.assertEnded("PEER_RESTARTED at RESPONSE");
    }
}
