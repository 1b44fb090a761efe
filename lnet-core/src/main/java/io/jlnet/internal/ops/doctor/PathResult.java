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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of each layer's check for one pair of a local and a remote NID. */
public final class PathResult {
    /** The result of one layer. */
    public enum State {
        OK,
        FAILED,
        /** Tried, but inconclusive. */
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

    public State stateOf(Layer layer) {
        return states.getOrDefault(layer, State.SKIPPED);
    }

    /** Returns the bytes of the largest read or write that has passed. */
    public int largest(Layer layer) {
        return largest.getOrDefault(layer, 0);
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** Returns why layers were skipped though none has failed, or an empty string. */
    public String remark() {
        return remark;
    }

    /** Returns whether the peer's address was reached and no layer has failed, yet no transfer was tried. */
    boolean lacksBulk() {
        return stateOf(Layer.ADDRESS) == State.OK
                && !states.containsValue(State.FAILED)
                && stateOf(Layer.READ) == State.SKIPPED;
    }

    /** Turns a failure with this cause into an unknown result without a finding. Returns whether there was one. */
    public boolean leaveUnknown(PeerCause cause) {
        boolean found = findings.removeIf(finding -> cause.matches(finding.diagnosis()));
        if (found) {
            states.replaceAll((layer, state) -> state == State.FAILED ? State.UNKNOWN : state);
        }
        return found;
    }

    public void restateFindings(UnaryOperator<Finding> restatement) {
        findings.replaceAll(restatement);
    }

    void stopAt(Layer layer, State state) {
        passUpTo(layer);
        states.put(layer, state);
    }

    public boolean pings() {
        return stateOf(Layer.PING) == State.OK;
    }

    void onPingAnswered() {
        passUpTo(Layer.READ);
    }

    void onPingFailed(LnetException failure) {
        Layer layer = Layer.of(failure);
        passUpTo(layer);
        states.put(layer, State.FAILED);
        if (layer == Layer.CONNECT && !provesAddress(failure.diagnosis())) {
            states.put(Layer.ADDRESS, State.UNKNOWN);
        }
        addFinding(Finding.of(failure));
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
                .filter(layer -> layer != end)
                .forEach(layer -> states.put(layer, State.OK));
    }

    void onTransferPassed(Layer layer, int bytes) {
        largest.put(layer, bytes);
        states.put(layer, bytes == Node.MTU ? State.OK : State.UNKNOWN);
    }

    void fail(Layer layer, Finding finding) {
        states.put(layer, State.FAILED);
        addFinding(finding);
    }

    void addFinding(Finding finding) {
        String pair = local == null ? remote.toString() : source() + " to " + remote;
        findings.add(finding.withContext(pair));
    }

    /** Turns the findings into notes, because this path is not expected to work. */
    void downgradeToNote(String why) {
        findings.replaceAll(finding -> finding.as(Finding.Severity.NOTE));
        remark = why;
    }

    public void setRemark(String why) {
        remark = why;
    }
}
