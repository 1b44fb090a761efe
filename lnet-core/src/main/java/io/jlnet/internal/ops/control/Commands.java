package io.jlnet.internal.ops.control;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.commands.FaultCommands;
import io.jlnet.internal.ops.control.commands.LctlCommands;
import io.jlnet.internal.ops.control.commands.LctlListings;
import io.jlnet.internal.ops.control.commands.NetCommands;
import io.jlnet.internal.ops.control.commands.NetReport;
import io.jlnet.internal.ops.control.commands.NetTuning;
import io.jlnet.internal.ops.control.commands.PeerCommands;
import io.jlnet.internal.ops.control.commands.PeerReport;
import io.jlnet.internal.ops.control.commands.Probes;
import io.jlnet.internal.ops.control.commands.RouteCommands;
import io.jlnet.internal.ops.control.commands.SampleReport;
import io.jlnet.internal.ops.control.commands.SettingCommands;
import io.jlnet.internal.ops.control.commands.StatsCommands;
import io.jlnet.internal.ops.control.commands.UdspCommands;
import io.jlnet.internal.ops.control.commands.UsageReport;
import io.jlnet.internal.ops.control.files.ConfigCommands;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.selftest.SelftestCommands;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.doctor.DoctorCommands;
import io.jlnet.internal.ops.doctor.NodeFacts;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs jlnetctl's commands on a node. Thread-safe. */
public final class Commands implements ControlServer.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(Commands.class);

    private final ManagedNode node;
    private final NodeOwner owner;
    private final NetCommands nets;
    private final FaultCommands drops;
    private final FaultCommands delays;
    private final SelftestCommands selftest;
    private final DoctorCommands doctor;

    public Commands(ManagedNode node, NodeOwner owner) {
        this.node = node;
        this.owner = owner;
        this.nets = new NetCommands(node);
        this.drops = new FaultCommands(node, true);
        this.delays = new FaultCommands(node, false);
        this.selftest = new SelftestCommands(node);
        this.doctor = new DoctorCommands(node);
    }

    /** Stops the selftests that commands have started. Call before closing the node. */
    @Override
    public void close() {
        selftest.close();
    }

    /** Blocks until the command is done. A failure is part of the reply. */
    @Override
    public Reply execute(Request request) {
        try {
            return dispatch(request);
        } catch (LnetException | IllegalArgumentException e) {
            return Reply.failed(Problem.of(e));
        } catch (InterruptedException e) {
            return Reply.interrupted();
        } catch (ClosedException e) {
            return Reply.failed(Problem.of(Reason.SHUT_DOWN, String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            HeapReserve.awaitRoom();
            LOG.error("The command {} failed", JsonWriter.write(request.command()), e);
            return Reply.failed(Problem.of(e));
        }
    }

    private Reply onConfigLoaded(Reply reply) throws LnetException {
        owner.onConfigLoaded();
        return reply;
    }

    private Reply dispatch(Request request) throws LnetException, InterruptedException {
        return switch (request.command()) {
            case "lnet configure" -> {
                owner.configure(ConfigCommands.ownStartOptions(request));
                yield onConfigLoaded(ConfigCommands.configure(node, request));
            }
            case "import" -> onConfigLoaded(ConfigCommands.importFiles(node, request, this::execute));
            case "apply" -> onConfigLoaded(ConfigCommands.apply(node, request));
            case "export" -> ConfigCommands.export(node, request);
            case "lnet unconfigure" -> {
                request.allowOnly();
                owner.unconfigure();
                yield Reply.of(Tree.of("pid", ProcessHandle.current().pid()));
            }
            case "node identify" -> {
                request.allowOnly();
                yield Reply.of(Tree.of(
                        "pid", ProcessHandle.current().pid(),
                        "port", node.driverSettings().port(),
                        "nids", node.nids().stream().map(Object::toString).toList()));
            }
            case "doctor facts" -> NodeFacts.report(node, request);
            case "net add" -> nets.add(request);
            case "net del" -> nets.delete(request);
            case "net set" -> NetTuning.set(node, request);
            case "net show" -> NetReport.show(node, request);
            case "peer show" -> PeerReport.show(node, request);
            case "peer list" -> PeerReport.list(node, request);
            case "peer add" -> PeerCommands.add(node, request);
            case "peer del" -> PeerCommands.delete(node, request);
            case "peer set" -> PeerCommands.set(node, request);
            case "route add" -> RouteCommands.add(node, request);
            case "route del" -> RouteCommands.delete(node, request);
            case "route show" -> RouteCommands.show(node, request);
            case "udsp add" -> UdspCommands.add(node, request);
            case "udsp del" -> UdspCommands.delete(node, request);
            case "udsp show" -> UdspCommands.show(node, request);
            case "set" -> SettingCommands.set(node, request);
            case "global show" -> SettingCommands.showGlobal(node, request);
            case "routing show" -> SettingCommands.showRouting(node, request);
            case "stats show" -> StatsCommands.show(node, request);
            case "stats reset" -> StatsCommands.reset(node, request);
            case "top sample" -> SampleReport.show(node, request);
            case "top usage" -> UsageReport.show(node, request);
            case "debug recovery" -> StatsCommands.recovery(node, request);
            case "debug peer" -> PeerReport.debug(node, request);
            case "fault drop add" -> drops.add(request);
            case "fault drop del" -> drops.delete(request);
            case "fault drop reset" -> drops.reset(request);
            case "fault drop show" -> drops.show(request);
            case "fault delay add" -> delays.add(request);
            case "fault delay del" -> delays.delete(request);
            case "fault delay reset" -> delays.reset(request);
            case "fault delay show" -> delays.show(request);
            case "ping" -> Probes.ping(node, request);
            case "doctor peer" -> doctor.peer(request);
            case "doctor loopback" -> doctor.loopback(request);
            case "discover" -> Probes.discover(node, request);
            case "list_nids" -> LctlListings.nids(node, request);
            case "disconnect" -> LctlCommands.disconnect(node, request);
            case "del_route" -> LctlCommands.deleteRoutes(node, request);
            case "which_nid" -> LctlListings.whichNid(node, request);
            case "route_list" -> LctlListings.routes(node, request);
            case "peer_list" -> LctlListings.rows(node, request, node::linkPeers, "<no peers>");
            case "conn_list" -> LctlListings.rows(node, request, node::connections, "<no connections>");
            case "selftest serve" -> selftest.serve(request);
            case "selftest start" -> selftest.start(request);
            case "selftest poll" -> selftest.poll(request);
            case "selftest stop" -> selftest.stop(request);
            default ->
                throw new IllegalArgumentException("the running node has no command '" + request.command() + "'");
        };
    }
}
