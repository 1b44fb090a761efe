package io.jlnet.internal.ladder;

import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.diagnosis.PeerCause;
import io.jlnet.internal.status.InterfaceStatus;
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
public final class Climb {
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
    private final Map<Rung, State> states = new EnumMap<>(Rung.class);
    private final Map<Rung, Integer> largest = new EnumMap<>(Rung.class);
    private final List<Finding> findings = new ArrayList<>();
    private String remark = "";

    Climb(@Nullable InterfaceStatus local, Nid remote) {
        this.local = local;
        this.remote = remote;
    }

    /** Returns the local NID, or the wildcard. */
    public Nid source() {
        return local == null ? Nid.ANY : local.settings().nid();
    }

    public State stateOf(Rung rung) {
        return states.getOrDefault(rung, State.SKIPPED);
    }

    /** Returns the bytes of the largest read or write that has passed. */
    public int largest(Rung rung) {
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
        return stateOf(Rung.PING) == State.OK;
    }

    void pinged() {
        passUpTo(Rung.READ);
    }

    void stop(LnetException failure) {
        Rung rung = Rung.of(failure);
        passUpTo(rung);
        states.put(rung, State.FAILED);
        if (rung == Rung.CONNECT && !provesAddress(failure.diagnosis())) {
            states.put(Rung.ADDRESS, State.UNKNOWN);
        }
        find(Finding.of(failure));
    }

    private static boolean provesAddress(Diagnosis diagnosis) {
        return Stream.of(
                        PeerCause.NO_FABRIC_PATH,
                        PeerCause.FILTERED,
                        PeerCause.RDMA_UNANSWERED,
                        PeerCause.NOT_LISTENING)
                .anyMatch(cause -> cause.names(diagnosis));
    }

    private void passUpTo(Rung end) {
        EnumSet.range(Rung.ROUTE, end).stream().filter(rung -> rung != end).forEach(rung -> states.put(rung, State.OK));
    }

    void moved(Rung rung, int bytes) {
        largest.put(rung, bytes);
        states.put(rung, bytes == Node.MTU ? State.OK : State.UNKNOWN);
    }

    void fail(Rung rung, Finding finding) {
        states.put(rung, State.FAILED);
        find(finding);
    }

    void find(Finding finding) {
        String pair = local == null ? remote.toString() : source() + " to " + remote;
        findings.add(finding.during(pair));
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
