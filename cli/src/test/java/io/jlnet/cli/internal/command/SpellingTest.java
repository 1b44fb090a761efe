package io.jlnet.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    private static ParsedCommand parse(String line) {
        return FullParser.parse(List.of(line.split(" ", -1)));
    }

    @ParameterizedTest
    @CsvSource({
        "net add --ne tcp --if eth0 --peer-c 4 --conns=2, net add --net tcp --if eth0 --peer-credits 4 --conns-per-peer 2",
        "net add -n tcp -i eth0 -c 4 -r 9 -t -1, net add --net tcp --if eth0 --peer-credits 4 --credits 9 --peer-timeout -1",
        "net show --verb 4, net show -v4",
        "global show -v, global show --verbose 1",
        "stats show -v 3, stats show --verbose=3",
        "routing show -v, routing show --verbose",
        "net set -n 1@lo -t 5, net set --nid 1@lo --health 5",
        "net set --ne tcp -m 5, net set --net tcp --conns-per-peer 5",
        "peer add --prim a -n b -m, peer add --prim_nid a --nid b --non_mr",
        "route add -n tcp1 --gate a --ho 2 -p 1, route add --net tcp1 -g a -c 2 --priority 1",
        "udsp add -s tcp -p 0, udsp add --src tcp --priority 0",
        "--sock here export --back, export --backup --socket here",
        "--socket net net show, net show --socket=net",
        "net --socket show show, net show --socket=show",
        "selftest --to serve, selftest --to=serve"
    })
    void takesWhatGetoptTakes(String line, String same) {
        assertThat(parse(line)).isInstanceOf(ParsedCommand.Run.class).isEqualTo(parse(same));
    }

    @Test
    void refusesAnAmbiguousAbbreviation() {
        assertThat(parse("net add --peer 4"))
                .isInstanceOfSatisfying(
                        ParsedCommand.UsageError.class,
                        error -> assertThat(error.message()).contains("--peer-credits", "--peer-timeout"));
    }
}
