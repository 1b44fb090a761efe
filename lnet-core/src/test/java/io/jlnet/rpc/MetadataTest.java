package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.ScriptedPeer.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Metadata, its limits, and what becomes of it when a server is too old. */
class MetadataTest extends Rig {
    private static final long OLD = 11;
    private static final long NEW = 13;

    private ScriptedPeer scripted;

    @Test
    void itReachesTheHandlerAndStaysUntilRemoved() {
        serve(holding().with(7, held::add));
        Call call = call(7).metadata("név", "érték").metadata("empty", "").body(text("body"));
        for (Map<String, String> expected : List.of(Map.of("név", "érték", "empty", ""), Map.of("empty", ""))) {
            Outcome outcome = send(call);
            Request request = next();
            assertThat(request.metadata()).isEqualTo(expected);
            assertThat(request.operation()).isEqualTo(7);
            assertThat(request.body()).isEqualTo(text("body"));
            assertThatThrownBy(() -> request.metadata().clear()).isInstanceOf(UnsupportedOperationException.class);
            request.reply();
            await(outcome).replied("");
            call.metadata("név", null);
        }
    }

    @Test
    void theMostMetadataFitsBesideTheLargestSmallBody() {
        serve(holding());
        String body = "b".repeat(Rpc.MAX_BODY);
        List<Outcome> outcomes = IntStream.range(0, 20)
                .mapToObj(i -> send(full(call(ECHO)).body(text(body))))
                .toList();
        outcomes.forEach(outcome -> await(outcome).replied(body));
    }

    private static Call full(Call call) {
        IntStream.range(10, 74).forEach(key -> call.metadata("" + key, "v".repeat(126)));
        return call;
    }

    @Test
    void pastALimitItIsRefusedAtOnceWithoutQuotingTheValue() {
        Call call = call(ECHO).metadata("k", "é".repeat(4095));
        assertThatThrownBy(() -> call.metadata("token", "secret"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("metadata has at most 8192 bytes in 64 entries; with 'token' it would have 8202 in 2");
        assertThatThrownBy(() -> full(call(ECHO)).metadata("10", "").metadata("more", ""))
                .hasMessageEndingWith("in 65");
        assertThatThrownBy(() -> call.metadata("", "")).hasMessageContaining("cannot be empty");
    }

    private void startScript() {
        scripted = new ScriptedPeer(serverNode, RpcHeader.REQUEST_PORTAL);
        client = Rpc.client(clientNode, ClientOptions.defaults().withInterceptor(call -> call.metadata("trace", "1")));
    }

    /** Skips the resends that a slow machine may bring. */
    private Message copyFor(long incarnation) {
        while (true) {
            until(() -> !scripted.inbox.isEmpty());
            Message copy = scripted.inbox.remove(0);
            if (copy.frame().incarnation == incarnation) {
                return copy;
            }
        }
    }

    private void answer(Message copy, ReplyStatus status, long incarnation) {
        RpcHeader reply = ScriptedPeer.replyTo(copy, status, incarnation);
        reply.revision = incarnation == NEW ? 1 : 0;
        ByteBuffer bytes = ScriptedPeer.encode(reply, "");
        scripted.toClient(copy, bytes);
    }

    @Test
    void aCallsOwnIsUnsupportedByAnOldServer() {
        startScript();
        Outcome outcome = send(call(0).metadata("token", "t"));
        Message probe = copyFor(0);
        assertThat(probe.frame().flags).isZero();
        answer(probe, ReplyStatus.WRONG_INCARNATION, OLD);
        assertThat(await(outcome).neverRan(Reason.UNSUPPORTED)).hasMessageEndingWith("does not support metadata");
    }

    @Test
    void anInterceptorsFollowsTheServerThroughAnUpgradeAndBack() {
        startScript();
        assertThat(metadataAt(OLD)).isEmpty();
        assertThat(metadataAt(NEW)).isEqualTo(Map.of("trace", "1"));
        assertThat(metadataAt(OLD + 4)).isEmpty();
    }

    /** Makes a call, answers each copy as that incarnation would, and returns what the handler would see. */
    private Map<String, String> metadataAt(long incarnation) {
        Outcome outcome = send(call(0));
        List<Message> ran = new ArrayList<>();
        until(() -> {
            while (!scripted.inbox.isEmpty()) {
                Message copy = scripted.inbox.remove(0);
                if (incarnation != NEW && copy.frame().has(RpcHeader.HAS_METADATA)) {
                    answer(copy, ReplyStatus.BAD_REQUEST, 0);
                } else if (copy.frame().incarnation != incarnation) {
                    answer(copy, ReplyStatus.WRONG_INCARNATION, incarnation);
                } else {
                    ran.add(copy);
                    answer(copy, ReplyStatus.OK, incarnation);
                }
            }
            return outcome.events.contains("release");
        });
        outcome.replied("");
        return ran.get(0).frame().metadata.asMap();
    }

    @Test
    void aCallThatMayHaveRunIsNotRepeatedAtAnOlderServer() {
        startScript();
        Outcome outcome = send(call(0));
        answer(copyFor(0), ReplyStatus.WRONG_INCARNATION, NEW);
        copyFor(NEW);
        answer(copyFor(NEW), ReplyStatus.BAD_REQUEST, 0);
        await(outcome).mayHaveRun(Reason.OUTCOME_UNKNOWN);
    }
}
