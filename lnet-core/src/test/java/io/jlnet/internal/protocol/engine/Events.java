package io.jlnet.internal.protocol.engine;

import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import java.util.ArrayList;
import java.util.List;

/** Writes down what happens to a match entry. */
class Events implements MatchListener {
    final List<String> heard = new ArrayList<>();
    final List<Long> headerData = new ArrayList<>();

    @Override
    public void onEvent(MatchEvent event) {
        heard.add((event.isPut() ? "put " : "get ") + event.offset() + "+" + event.length()
                + (event.failure() == null ? "" : " " + event.failure().reason()));
        headerData.add(event.headerData());
    }

    @Override
    public void onUnlink(MatchEntry entry) {
        heard.add("unlink");
    }
}
