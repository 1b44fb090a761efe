package io.jlnet.cli.internal.top;

import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.cli.internal.output.Printer;
import io.jlnet.cli.internal.output.Terminal;
import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.ops.control.commands.SampleReport;
import io.jlnet.internal.ops.control.commands.UsageReport;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code jlnetctl top}: samples the node, and shows what has changed each time. */
public final class Top {

    private static final Duration MIN_INTERVAL = Duration.ofMillis(100);

    private final RunningNode node;
    private final Printer printer;
    private final long intervalNanos;
    private final long count;
    private List<String> onScreen = List.of();

    private Top(Path socket, Request request, Printer printer) {
        this.node = new RunningNode(socket);
        this.printer = printer;
        Duration interval = request.seconds("interval", Duration.ofSeconds(1), false, 3600);
        if (interval.compareTo(MIN_INTERVAL) < 0) {
            throw new IllegalArgumentException("--interval is at least 0.1 seconds");
        }
        intervalNanos = interval.toNanos();
        count = request.has("count") ? request.number("count") : Long.MAX_VALUE;
        if (count < 1) {
            throw new IllegalArgumentException("--count is at least 1, not " + count);
        }
    }

    public static Reply run(Path socket, Request request, Printer printer) throws IOException {
        try {
            return new Top(socket, request, printer).run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Reply.DONE;
        }
    }

    private Reply run() throws IOException, InterruptedException {
        Reply first = node.call(SampleReport.REQUEST);
        if (first == null) {
            return Reply.failed(Problem.noNode("LNet stack down: no node is running at " + node.socket()));
        }
        if (!first.errors().isEmpty()) {
            return first;
        }
        if (printer.json() || !Terminal.canRedraw(1)) {
            return follow(first, null);
        }
        Reply end;
        try (Screen screen = new Screen(printer.out())) {
            end = follow(first, screen);
        }
        if (end.errors().isEmpty()) {
            // The last frame of a --count would otherwise vanish unseen.
            onScreen.forEach(printer::progress);
        }
        return end;
    }

    private Reply follow(Reply first, @Nullable Screen screen) throws IOException, InterruptedException {
        Sample before = SampleReport.read(first.result());
        Usage usedBefore = askUsage();
        long usedBeforeAt = System.nanoTime();
        Object pid = first.result().get("pid");
        long due = System.nanoTime();
        for (long shown = 0; shown < count && !printer.out().checkError(); shown++) {
            due += intervalNanos;
            // Skips the samples missed in a stall, and leaves a slow node at least half an interval between them.
            due += Math.max(0, System.nanoTime() + intervalNanos / 2 - due);
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            Reply reply = askAgain(SampleReport.REQUEST);
            if (reply != null && !reply.errors().isEmpty()) {
                return reply;
            }
            if (reply == null || !Objects.equals(reply.result().get("pid"), pid)) {
                return Reply.failed(Problem.noNode("the node at " + node.socket() + " has ended"));
            }
            Sample now = SampleReport.read(reply.result());
            Usage used = askUsage();
            long usedAt = System.nanoTime();
            Interval interval = Interval.between(before, now);
            show(
                    interval,
                    usedBefore == null || used == null
                            ? null
                            : UsageInterval.between(usedBefore, used, (usedAt - usedBeforeAt) / 1e9),
                    screen);
            usedBefore = used;
            usedBeforeAt = usedAt;
            before = now;
        }
        return Reply.DONE;
    }

    /** Returns null if the node does not tell it. The next sample shows whether the node has gone. */
    private @Nullable Usage askUsage() throws IOException {
        Reply reply = askAgain(UsageReport.REQUEST);
        return reply == null ? null : UsageReport.read(reply.result());
    }

    /** Returns null if the node has gone, or is going. */
    private @Nullable Reply askAgain(Request request) throws IOException {
        try {
            Reply reply = node.call(request);
            String closing = Reason.SHUT_DOWN.code();
            return reply == null
                            || reply.errors().stream()
                                    .anyMatch(error -> error.cause().equals(closing))
                    ? null
                    : reply;
        } catch (LnetException e) {
            if (e.reason() == Reason.CONNECTION_LOST) {
                return null;
            }
            throw e;
        }
    }

    /** RPC gets up to a third of the height, and more if the peers leave it. */
    private static List<String> frame(Interval interval, @Nullable UsageInterval usage, String time, int height) {
        if (usage == null) {
            return Table.of(interval, time, height);
        }
        List<String> lines = new ArrayList<>(
                Table.of(interval, time, height - usage.toLines(height / 3).size()));
        lines.addAll(usage.toLines(height - lines.size()));
        return lines;
    }

    private void show(Interval interval, @Nullable UsageInterval usage, @Nullable Screen screen)
            throws InterruptedException {
        if (printer.json()) {
            Map<String, Object> tree = interval.toTree();
            if (usage != null) {
                usage.addTo(tree);
            }
            printer.printResult(Reply.of(tree), false);
            return;
        }
        String time = LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss"));
        if (screen == null) {
            printer.out().print(String.join("\n", frame(interval, usage, time, Integer.MAX_VALUE)) + "\n\n");
            printer.out().flush();
        } else {
            Screen.Size size = Screen.size();
            onScreen = frame(interval, usage, time, size.rows());
            screen.draw(onScreen, size.columns());
        }
    }
}
