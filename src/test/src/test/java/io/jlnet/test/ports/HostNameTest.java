package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.RpcClient;
import io.jlnet.test.guest.Eventually;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class HostNameTest extends LookUpFixture {

    private Nid old = Nid.ANY;
    private Nid moved = Nid.ANY;
    private Nid named = Nid.ANY;

    @BeforeEach
    void startTheNewServer() throws LnetException {
        moved = server(Nid.parse("127.0.19.12:0@tcp")).nids().get(0);
        old = Nid.parse("127.0.19.11@tcp").withPortOf(moved);
        named = old.withHostName("store1");
        host.route(old, "127.0.19.2");
        host.route(moved, "127.0.19.2");
        host.named = List.of(moved);
    }

    @Test
    void theNameIsOutsideEquality() {
        assertThat(named).isEqualTo(old).hasSameHashCodeAs(old).hasToString(old.toString());
        assertThat(named.withPort(1).hostName()).isEqualTo("store1");
        assertThat(Nid.resolve(old.toString()).hostName()).isNull();
        assertThat(Nid.parse("localhost:9001@tcp").hostName()).isEqualTo("localhost");
    }

    @Test
    void aRefusedAddressIsLeftButOnlyByThoseWhoNamedTheHost() {
        Node client = start();
        RpcClient rpc = keep(Rpc.client(client));

        assertThat(who(rpc, named).join()).isEqualTo(moved);
        assertThat(client.ping(named, PATIENCE).join().nids()).containsExactly(moved);
        assertThat(failureOf(who(rpc, old)).reason()).isEqualTo(Reason.NOT_LISTENING);
    }

    @Test
    void anUnchangedNameFailsAsItsAddressDoes() {
        host.named = List.of(old);

        assertThat(failureOf(start().ping(named, PATIENCE)).reason()).isEqualTo(Reason.NOT_LISTENING);
    }

    @Test
    void aDeadFirstAddressGivesWayToTheNext() {
        host.named = List.of(old, moved);

        assertThat(who(keep(Rpc.client(start())), named).join()).isEqualTo(moved);
    }

    @Test
    @Tag("slow")
    void aNameThatIsBrieflyUnknownIsWaitedFor() {
        host.named = List.of();
        CompletableFuture<Nid> answer = who(keep(Rpc.client(start())), named);
        Eventually.holds(() -> assertThat(host.nameLookUps).hasPositiveValue());

        host.named = List.of(moved);

        assertThat(answer.join()).isEqualTo(moved);
    }

    @Test
    @Tag("slow")
    void anAddressThatNeverAnswersADialIsLeft() throws Exception {
        keep(new ServerSocket(old.port(), 1, old.inetAddress()));

        assertThat(who(keep(Rpc.client(start())), named).join()).isEqualTo(moved);
    }

    @Test
    @Tag("slow")
    void aSilentServerIsLeftAndTheCallThatItMayHaveRunIsNotRepeated() throws Exception {
        Node silent = server(old);
        RpcClient rpc = keep(Rpc.client(start()));
        host.named = List.of(old);
        assertThat(who(rpc, named).join()).isEqualTo(old);
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        CompletableFuture<Boolean> thaw = new CompletableFuture<>();
        keep(() -> thaw.complete(true));
        silent.loop().execute(() -> {
            stopped.complete(true);
            thaw.join();
        });
        stopped.join();

        CompletableFuture<Nid> inDoubt = who(rpc, named);
        host.named = List.of(moved);

        assertThat(failureOf(inDoubt).reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(failureOf(inDoubt).mayHaveArrived()).isTrue();
        assertThat(who(rpc, named).join()).isEqualTo(moved);
    }
}
