package io.jlnet.test.sim;

import io.jlnet.Rpc;
import java.util.ArrayList;
import java.util.List;

/**
 * Work for one server with default settings, over links of one rate.
 *
 * @param rails the net of each of a machine's interfaces
 * @param batches what each client starts, all at once
 */
record Load(List<String> rails, int megabits, int clients, List<Batch> batches) {
    static final int LONGEST_BODY = Rpc.MAX_BODY - Long.BYTES;
    static final int LONGEST_BULK = 5 << 19;

    private static final List<List<String>> RAILS =
            List.of(List.of("tcp"), List.of("o2ib"), List.of("tcp", "tcp"), List.of("o2ib", "o2ib"));

    record Batch(JobSpec.Kind kind, int count, int length) {
        boolean isBulk() {
            return kind == JobSpec.Kind.PULL || kind == JobSpec.Kind.PUSH;
        }
    }

    static Load of(String net, int megabits, int clients, Batch... batches) {
        return new Load(List.of(net), megabits, clients, List.of(batches));
    }

    /** Draws bulk that takes up to half a minute, or more calls than a service runs at once. */
    static Load draw(SeededRandom random) {
        int clients = random.pick(1, 1, 2, 6);
        List<Batch> batches = new ArrayList<>();
        if (random.oneIn(3)) {
            int length = random.pick(0, 500, 3000, LONGEST_BODY);
            int count = (int) random.spread(64, length > 500 ? 2000 : 12_000) / clients;
            batches.add(new Batch(random.oneIn(2) ? JobSpec.Kind.CALL : JobSpec.Kind.INLINE_CALL, count, length));
        } else {
            int length = random.pick(300_000, 1 << 20, LONGEST_BULK);
            int count = random.between(6, 16) / clients;
            int directions = random.between(1, 3);
            for (JobSpec.Kind kind : List.of(JobSpec.Kind.PULL, JobSpec.Kind.PUSH)) {
                if ((directions & (kind == JobSpec.Kind.PULL ? 1 : 2)) != 0) {
                    batches.add(new Batch(kind, count, length));
                }
            }
        }
        return new Load(random.pick(RAILS), random.pick(25, 100, 1000, 10_000), clients, batches);
    }
}
