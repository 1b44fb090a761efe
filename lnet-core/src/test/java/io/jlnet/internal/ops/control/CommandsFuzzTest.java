package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.ops.control.commands.Probes;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.selftest.SelftestArguments;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Set;

/** Commands and their arguments, one on each line, on a real node of an in-process network. */
class CommandsFuzzTest extends FuzzTest {
    private static final int MOST_LINES = 16;
    private static final Set<String> ACCIDENTS = Set.of(Reason.SYSTEM_ERROR.code(), Reason.SHUT_DOWN.code());

    CommandsFuzzTest() {
        super(6);
    }

    @Override
    protected List<byte[]> seeds() {
        requireHostsFile();
        return Inputs.texts("""
                net add --net o2ib --if ib0,ib1 --peer-credits 16 --credits 64 --tos 3 --sink-protection none
                net add --ip2net tcp1(eth1) 192.0.2.[100-200]
                net set --net o2ib --conns-per-peer 2
                net show --net o2ib --verbose 4
                net del --nid 198.51.100.41@o2ib""", """
                peer add --prim_nid 192.0.2.9@tcp --nid 192.0.2.[10-12]@tcp,2001:db8::9@tcp
                peer set --all --health 500
                peer show --nid 192.0.2.9@tcp --verbose 3
                which_nid --nids 192.0.2.9@tcp
                peer del --prim_nid 192.0.2.9@tcp --nid 192.0.2.10@tcp""", """
                set --name routing --value 1
                set --name tiny_buffers --value 1024
                route add --net tcp5 --gateway 192.0.2.[20-21]@tcp --hop 2 --priority 1
                route show --net tcp5 --verbose 1
                del_route --net tcp5 --gateway 192.0.2.21@tcp
                disconnect --net tcp --nid 192.0.2.20@tcp
                route del --net tcp5 --gateway 192.0.2.20@tcp""", """
                udsp add --src tcp --dst 192.0.2.*@tcp --idx 0
                udsp add --dst o2ib1 --priority 1
                udsp del --idx 0
                fault drop add --source *@tcp --dest * --rate 3 --portal 1,2 --message put,get
                fault delay add --source * --dest *@tcp --interval 0.5 --latency 1.5
                fault delay show
                fault drop del --all""", """
                import --add --name.0 f --text.0 {peer: [{primary nid: 192.0.2.9}], global: {retry_count: 1}}
                import --show --name.0 f --text.0 {net: [{net type: tcp}]}
                apply --name.0 f --text.0 options lnet networks=o2ib(ib0) routes="tcp3 198.51.100.1@o2ib"
                stats show
                top usage
                top sample""", """
                ping --nids 192.0.2.[1-9]@tcp --count 3 --timeout 0.25
                selftest start --to 192.0.2.9@tcp --test write --size 64k --check full --seconds 2""");
    }

    @Override
    protected boolean accepts(byte[] input) {
        boolean accepted = true;
        try (Machine machine = new Machine()) {
            machine.run("net add --net tcp --if eth0");
            for (String line : Inputs.text(input).lines().limit(MOST_LINES).toList()) {
                accepted &= accepts(machine, line);
            }
            machine.run("export");
            assertThat(machine.node.counters().exceptions()).isZero();
        }
        return accepted;
    }

    /** Of a command that waits on real time, only the arguments are read. */
    private static boolean accepts(Machine machine, String line) {
        Request request = Machine.request(line);
        if (request.command().matches("ping|discover|doctor.*")) {
            return Inputs.parsed(() -> Probes.maxDuration(request)) != null;
        }
        if (request.command().startsWith("selftest")) {
            return Inputs.parsed(() -> SelftestArguments.validate(request)) != null;
        }
        if (request.has("wait") || request.has("exec")) {
            return Inputs.parsed(request::waitTime) != null;
        }
        Reply reply = Reply.fromJson(machine.call(line).toJson());
        assertThat(reply.errors()).as(line).noneMatch(problem -> ACCIDENTS.contains(problem.cause()));
        return reply.errors().isEmpty();
    }
}
