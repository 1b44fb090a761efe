package io.jlnet.cli.internal.command;

import io.jlnet.cli.internal.node.NodeLauncher;
import io.jlnet.cli.internal.node.StandaloneNode;
import io.jlnet.cli.internal.output.AtomicFile;
import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.files.ConfigCommands;
import io.jlnet.internal.ops.control.files.ModprobeFiles;
import io.jlnet.internal.ops.control.files.NodeStart;
import io.jlnet.internal.ops.control.files.RequestFiles;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The commands that read or write a file. This process opens it, with the caller's rights and working directory. */
final class FileActions {
    private FileActions() {}

    static Reply run(Command command, Path socket, Request request, Printer printer) throws IOException {
        if (command == Command.EXPORT) {
            return export(socket, request, printer);
        }
        return send(socket, command == Command.LNET_CONFIGURE ? withConfig(request) : withInputFile(request));
    }

    /** A node with a port of its own leaves the default socket to the node that has it. */
    static Reply configure(Path socket, boolean isDefault, Request request) throws IOException {
        Request loaded = withConfig(request);
        int port = isDefault ? NodeStart.portOf(loaded) : -1;
        if (port < 0) {
            return send(socket, loaded);
        }
        return NodeLauncher.startWithPort(socket, port, loaded, Actions.ADD_TIMEOUT.plus(request.waitTime()));
    }

    private static Reply send(Path socket, Request request) throws IOException {
        Duration timeout = Actions.ADD_TIMEOUT.plus(request.waitTime());
        Reply reply = ControlClient.call(socket, request, timeout);
        if (reply != null) {
            return reply;
        }
        if (request.has("dry-run")) {
            return StandaloneNode.dryRun(request);
        }
        boolean needsNode = request.has("del") || request.has("show") || request.has("exec");
        return needsNode ? Actions.noNode(socket) : NodeLauncher.startWith(socket, request, timeout);
    }

    static Reply convert(Request request) throws IOException {
        return ConfigCommands.convert(withInputFile(request));
    }

    /** Loads what {@code --config} or {@code --all} names. */
    static Request withConfig(Request request) throws IOException {
        if (request.has("config")) {
            return load(request, "config");
        }
        if (!request.isSet("all")) {
            return request;
        }
        // A file that cannot be read may name the nets, so the default one must not be taken in their place.
        return RequestFiles.attach(request, ModprobeFiles.ofHost().read(why -> {
            throw new IllegalArgumentException(why);
        }));
    }

    private static Request withInputFile(Request request) throws IOException {
        return request.has("file") ? load(request, "file") : RequestFiles.attach(request, System.in);
    }

    private static Request load(Request request, String option) throws IOException {
        String file = request.text(option);
        if (file.isEmpty()) {
            throw new IllegalArgumentException("the file's name is empty");
        }
        Request rest = without(request, option);
        return file.equals("-") ? RequestFiles.attach(rest, System.in) : RequestFiles.attach(rest, Path.of(file));
    }

    private static Request without(Request request, String option) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        arguments.remove(option);
        return new Request(request.command(), arguments);
    }

    private static Reply export(Path socket, Request request, Printer printer) throws IOException {
        Reply reply = ControlClient.call(socket, without(request, "file"), Actions.ADD_TIMEOUT);
        if (reply == null) {
            return Actions.noNode(socket);
        }
        if (!reply.errors().isEmpty()
                || !request.has("file")
                || request.text("file").equals("-")) {
            return reply;
        }
        AtomicFile.write(Path.of(request.text("file")), printer.text(reply.result()));
        return Reply.DONE;
    }
}
