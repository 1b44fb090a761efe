package io.jlnet.test.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A reliable queue pair as {@code rdma resource show qp} lists it. The sequence numbers count packets. */
public record QueuePairRow(int number, int remoteNumber, String state, int sendSequence, int receiveSequence) {
    static List<QueuePairRow> parse(String listing) {
        return listing.lines()
                .filter(line -> line.contains(" type RC "))
                .map(line -> List.of(line.split(" ")))
                .map(words -> new QueuePairRow(
                        Integer.parseInt(value(words, "lqpn")),
                        Integer.parseInt(value(words, "rqpn")),
                        value(words, "state"),
                        Integer.parseInt(value(words, "sq-psn")),
                        Integer.parseInt(value(words, "rq-psn"))))
                .toList();
    }

    private static String value(List<String> words, String key) {
        assertThat(words).contains(key);
        return words.get(words.indexOf(key) + 1);
    }

    /** Asserts that two guests are joined by four queue pairs, and that some work sends and receives on each. */
    public static void assertFourCarry(Guest a, Guest b, Runnable work) {
        List<Guest> guests = List.of(a, b);
        Eventually.holds(() -> guests.forEach(guest -> assertThat(guest.queuePairs())
                .extracting(QueuePairRow::state)
                .containsExactly("RTS", "RTS", "RTS", "RTS")));
        List<List<QueuePairRow>> before = guests.stream().map(Guest::queuePairs).toList();
        assertThat(before.get(0))
                .extracting(QueuePairRow::remoteNumber)
                .containsExactlyInAnyOrderElementsOf(
                        before.get(1).stream().map(QueuePairRow::number).toList());
        work.run();
        for (int side = 0; side < guests.size(); side++) {
            assertThat(guests.get(side).queuePairs()).zipSatisfy(before.get(side), (now, earlier) -> {
                assertThat(now.number()).isEqualTo(earlier.number());
                assertThat(now.sendSequence()).as("%s sent", now).isNotEqualTo(earlier.sendSequence());
                assertThat(now.receiveSequence()).as("%s received", now).isNotEqualTo(earlier.receiveSequence());
            });
        }
    }
}
