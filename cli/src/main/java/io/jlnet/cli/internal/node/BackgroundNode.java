package io.jlnet.cli.internal.node;

import io.jlnet.cli.internal.log.BoundedLog;
import io.jlnet.cli.internal.log.LogSetup;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/**
 * The process of a node in the background. It reads its first command from the standard input, and opens its socket
 * only if that succeeds, so nobody else ever sees a node whose start failed.
 */
public final class BackgroundNode {
    /** Sets the reply apart from whatever the JVM and native libraries print. */
    static final String REPLY_MARK = "jlnet-reply ";

    static final String LOG_SUFFIX = ".log";

    private static final int MAX_LOG_BYTES = 1 << 20;

    private BackgroundNode() {}

    /** Takes the path of the control socket. */
    public static void main(String[] args) {
        Thread.currentThread().setUncaughtExceptionHandler(new HaltOnFailure());
        try {
            run(Path.of(args[0]));
        } catch (IOException | RuntimeException | Error e) {
            answer(Reply.failed(Problem.of(e)));
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run(Path socket) throws IOException {
        Request first = Request.fromJson(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        NodeOptions options = new NodeOptions(first, new AccessRecord(socket).read());
        LogSetup.logTo(new BoundedLog(SocketFiles.openBeside(socket, LOG_SUFFIX), MAX_LOG_BYTES));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(BackgroundNode.class).error("Thread {} failed", thread.getName(), failure));
        try (StandaloneNode node = new StandaloneNode(options)) {
            Reply reply = node.begin(first);
            if (reply.errors().isEmpty()) {
                node.listen(socket);
                answer(reply);
                node.awaitEnd();
            } else {
                answer(reply);
            }
        }
    }

    private static void answer(Reply reply) {
        System.out.print("\n" + REPLY_MARK + reply.toJson() + "\n");
        System.out.flush();
    }
}
