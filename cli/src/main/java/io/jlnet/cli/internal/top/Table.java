package io.jlnet.cli.internal.top;

import io.jlnet.internal.runtime.log.Escaping;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Formats an interval's rates as a table. */
final class Table {
    private static final String UNITS = " kMGTPE";

    private Table() {}

    /** Shows as many peers as fit a height, and says how many there are. */
    static List<String> of(Interval interval, String time, int height) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(heading("INTERFACE", "STATUS"));
        interval.interfaces().forEach(row -> rows.add(cells(row.nid(), row.status(), row.rates())));
        rows.add(List.of());
        rows.add(heading("PEER", "TRANSPORT"));
        int all = interval.peers().size();
        int shown = Math.max(0, Math.min(all, height - 1 - rows.size()));
        for (Interval.PeerRow peer : interval.peers().subList(0, shown)) {
            rows.add(cells(peer.nid(), peer.transport() + (peer.degraded() ? " degraded" : ""), peer.rates()));
        }
        List<String> lines = new ArrayList<>();
        lines.add(time + "  peers: " + all + ", degraded: "
                + interval.peers().stream().filter(Interval.PeerRow::degraded).count()
                + (shown < all ? ", shown: " + shown : ""));
        lines.addAll(aligned(rows));
        return lines.subList(0, Math.min(height, lines.size()));
    }

    private static List<String> heading(String name, String state) {
        return List.of(name, state, "TX/s", "TXB/s", "RX/s", "RXB/s", "DROP/s", "CREDITS", "HEALTH");
    }

    private static List<String> cells(Nid nid, String state, Rates rates) {
        return List.of(
                nid.toString(),
                Escaping.toAscii(state),
                brief(rates.sent()),
                brief(rates.sentBytes()),
                brief(rates.received()),
                brief(rates.receivedBytes()),
                brief(rates.dropped()),
                nid.equals(Nid.LO) ? "-" : rates.credits() + "/" + rates.maxCredits(),
                String.valueOf(rates.health()));
    }

    /** At most five characters, in powers of 1,000. Only a rate of exactly zero prints as 0. */
    static String brief(double rate) {
        if (rate == 0) {
            return "0";
        }
        int unit = 0;
        double scaled = rate;
        for (; scaled >= 999.5 && unit < UNITS.length() - 1; unit++) {
            scaled /= 1000;
        }
        long tenths = Math.max(1, Math.round(scaled * 10));
        String digits = tenths < 1000 ? tenths / 10 + "." + tenths % 10 : String.valueOf(Math.round(scaled));
        return (digits + UNITS.charAt(unit)).strip();
    }

    static List<String> aligned(List<List<String>> rows) {
        // No narrower than the longest rate, so that the columns stay put from frame to frame.
        int[] widths = new int[rows.get(0).size()];
        Arrays.fill(widths, 5);
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner(" ");
            for (int i = 0; i < row.size(); i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.add(i < 2 ? row.get(i) + padding : padding + row.get(i));
            }
            lines.add(line.toString());
        }
        return lines;
    }
}
