package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.util.ArrayList;
import java.util.List;

/** Writes down how a transfer ends. */
class Outcomes implements TransferListener {
    final List<String> heard = new ArrayList<>();
    LnetException failure;

    @Override
    public void onSuccess(Transfer transfer, long length) {
        heard.add("moved " + length);
    }

    @Override
    public void onFailure(Transfer transfer, LnetException why) {
        failure = why;
        heard.add(why.reason() + " at " + why.stage());
    }

    @Override
    public void onRelease(Transfer transfer) {
        heard.add("release");
    }

    void assertEnded(String outcome) {
        assertThat(heard).containsExactly(outcome, "release");
    }
}
