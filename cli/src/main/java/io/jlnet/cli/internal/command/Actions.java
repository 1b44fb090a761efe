package io.jlnet.cli.internal.command;

import io.jlnet.cli.internal.demo.Demo;
import io.jlnet.cli.internal.doctor.Doctor;
import io.jlnet.cli.internal.node.AccessRecord;
import io.jlnet.cli.internal.node.LocalNodes;
import io.jlnet.cli.internal.node.NodeLauncher;
import io.jlnet.cli.internal.node.OneCallPing;
import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.cli.internal.node.StandaloneNode;
import io.jlnet.cli.internal.output.Printer;
import io.jlnet.cli.internal.selftest.Selftest;
import io.jlnet.cli.internal.top.Top;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.commands.Probes;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Sends a command to the running node, a new background node or a one-call node. */
final class Actions {
    /** Long enough for an emulated machine that has yet to load the RDMA libraries. */
    static final Duration ADD_TIMEOUT = Duration.ofMinutes(3);

    private Actions() {}

    static Reply run(Command command, Map<String, String> options, Printer printer) throws IOException {
        Map<String, String> arguments = new LinkedHashMap<>(options);
        arguments.remove(Option.JSON.name());
        String named = arguments.remove(Option.SOCKET.name());
        String picked = arguments.remove(Option.NODE.name());
        if (named != null && picked != null) {
            throw new IllegalArgumentException("give either --socket or --node");
        }
        if (command == Command.NODE_LIST) {
            return LocalNodes.list();
        }
        if (command == Command.DEMO) {
            if (arguments.containsKey("soft-roce")) {
                throw new IllegalArgumentException(
                        "the guest is booted by the launcher in a source tree: run './jlnetctl demo --soft-roce' there");
            }
            return Demo.run(printer);
        }
        if (command == Command.CONVERT) {
            return FileActions.convert(new Request(command.words, arguments));
        }
        Path socket = picked != null
                ? LocalNodes.socketOf(picked)
                : named == null ? SocketFiles.defaultSocket() : Path.of(named).toAbsolutePath();
        boolean isDefault = named == null && picked == null;
        Request request = new Request(command.words, arguments);
        return switch (command) {
            case SERVE -> StandaloneNode.serve(socket, isDefault, FileActions.withConfig(request), printer.err());
            case LNET_CONFIGURE -> FileActions.configure(socket, isDefault, request);
            case IMPORT, EXPORT, APPLY -> FileActions.run(command, socket, request, printer);
            case NETWORK_UP -> LctlActions.networkUp(socket, request, printer);
            case NETWORK_DOWN -> LctlActions.networkDown(socket);
            case LIST_NIDS -> LctlActions.listNids(socket, request);
            case ADD_ROUTE -> LctlActions.addRoute(socket, request);
            case DROP_LIST, DELAY_LIST -> LctlActions.listFaults(socket, command == Command.DROP_LIST);
            case PING -> {
                PingForms ping = PingForms.of(request);
                yield ping.present(send(command, socket, ping.request()));
            }
            case DOCTOR -> Doctor.run(socket, request);
            case TOP -> Top.run(socket, request, printer);
            case SELFTEST -> Selftest.run(socket, request, printer);
            default -> send(command, socket, request);
        };
    }

    static Reply send(Command command, Path socket, Request request) throws IOException {
        Duration timeout = command == Command.NET_ADD
                ? ADD_TIMEOUT.plus(request.waitTime())
                : command.takesNids() ? RunningNode.TIMEOUT.plus(Probes.maxDuration(request)) : RunningNode.TIMEOUT;
        new RunningNode(socket).rejectPortOptions(request);
        Reply reply = ControlClient.call(socket, request, timeout);
        if (reply == null) {
            return withoutNode(command, socket, request);
        }
        if (command == Command.LNET_UNCONFIGURE && reply.result().get("pid") instanceof Long pid) {
            NodeLauncher.awaitEnd(pid);
            return Reply.DONE;
        }
        return reply;
    }

    private static Reply withoutNode(Command command, Path socket, Request request) throws IOException {
        return switch (command) {
            case NET_ADD, PEER_ADD, ROUTE_ADD, UDSP_ADD, SET ->
                NodeLauncher.startWith(socket, request, ADD_TIMEOUT.plus(request.waitTime()));
            case LNET_UNCONFIGURE -> {
                new AccessRecord(socket).remove();
                yield Reply.DONE;
            }
            case PING -> OneCallPing.run(request);
            default -> noNode(socket);
        };
    }

    static Reply noNode(Path socket) {
        return Reply.failed(Problem.noNode(
                "LNet stack down: no node is running at " + socket + "; '" + Program.NAME + " net add' starts one"));
    }
}
