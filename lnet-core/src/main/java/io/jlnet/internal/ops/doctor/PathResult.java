package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far one pair of interfaces has come. */
public final class PathResult {
    /** What became of one rung. */
    public enum State {
        OK,
        FAILED,
        /** Tried, without a verdict. */
        UNKNOWN,
        SKIPPED
    }

    /** Null if no interface of this node leads to the remote one. */
    public final @Nullable InterfaceStatus local;

    public final Nid remote;
    private final Map<Layer, State> states = new EnumMap<>(Layer.class);
    private final Map<Layer, Integer> largest = new EnumMap<>(Layer.class);
    private final List<Finding> findings = new ArrayList<>();
    private String remark = "";

    PathResult(@Nullable InterfaceStatus local, Nid remote) {
        this.local = local;
        this.remote = remote;
    }

    /** Returns the local NID, or the wildcard. */
    public Nid source() {
        return local == null ? Nid.ANY : local.settings().nid();
    }

    public State stateOf(Layer rung) {
        return states.getOrDefault(rung, State.SKIPPED);
    }

    /** Returns the bytes of the largest read or write that has passed. */
    public int largest(Layer rung) {
        return largest.getOrDefault(rung, 0);
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** Returns why rungs were left out though none has failed, or an empty string. */
    public String remark() {
        return remark;
    }

    boolean pings() {
        return stateOf(Layer.PING) == State.OK;
    }

    void pinged() {
        passUpTo(Layer.READ);
    }

    void stop(LnetException failure) {
        Layer rung = Layer.of(failure);
        passUpTo(rung);
        states.put(rung, State.FAILED);
        if (rung == Layer.CONNECT && !provesAddress(failure.diagnosis())) {
            states.put(Layer.ADDRESS, State.UNKNOWN);
        }
        find(Finding.of(failure));
    }

    private static boolean provesAddress(Diagnosis diagnosis) {
        return Stream.of(
                        PeerCause.NO_FABRIC_PATH,
                        PeerCause.FILTERED,
                        PeerCause.RDMA_UNANSWERED,
                        PeerCause.NOT_LISTENING)
                .anyMatch(cause -> cause.matches(diagnosis));
    }

    private void passUpTo(Layer end) {
        EnumSet.range(Layer.ROUTE, end).stream()
                .filter(rung -> rung != end)
                .forEach(rung -> states.put(rung, State.OK));
    }

    void moved(Layer rung, int bytes) {
        largest.put(rung, bytes);
        states.put(rung, bytes == Node.MTU ? State.OK : State.UNKNOWN);
    }

    void fail(Layer rung, Finding finding) {
        states.put(rung, State.FAILED);
        find(finding);
    }

    void find(Finding finding) {
        String pair = local == null ? remote.toString() : source() + " to " + remote;
        findings.add(finding.withContext(pair));
    }

    /** Its failure is no fault, for the reason given. */
    void excuse(String why) {
        findings.replaceAll(finding -> finding.as(Finding.Severity.NOTE));
        remark = why;
    }

    void leave(String why) {
        remark = why;
    }
}
