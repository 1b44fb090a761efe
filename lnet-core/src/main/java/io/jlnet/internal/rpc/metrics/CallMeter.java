package io.jlnet.internal.rpc.metrics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The counts of one operation of one service, on one side. On the loop. */
public final class CallMeter {
    final long[] outcomes;
    final Histogram.Recorder durations = new Histogram.Recorder();
    final Histogram.Recorder waits = new Histogram.Recorder();
    long active;
    long waiting;
    long parked;

    private final String side;
    private final String service;
    private final String operation;
    private final List<String> outcomeNames;
    private long resends;

    CallMeter(String side, String service, String operation, List<String> outcomeNames) {
        this.side = side;
        this.service = service;
        this.operation = operation;
        this.outcomeNames = outcomeNames;
        this.outcomes = new long[outcomeNames.size()];
    }

    public void countResend() {
        resends++;
    }

    CallSample read() {
        Map<String, Long> ended = new HashMap<>(Map.of(CallSample.OK, 0L));
        for (int i = 0; i < outcomes.length; i++) {
            if (outcomes[i] > 0) {
                ended.put(outcomeNames.get(i), outcomes[i]);
            }
        }
        return new CallSample(
                side, service, operation, ended, active, waiting, parked, resends, durations.read(), waits.read());
    }
}
