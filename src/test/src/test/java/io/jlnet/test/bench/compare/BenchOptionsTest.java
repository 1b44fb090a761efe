package io.jlnet.test.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchOptionsTest {
    private static final String HOSTS = " --hosts 127.0.0.1,127.0.0.2";

    private static String run(int status, String line) {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true);
        int actual = Bench.commandLine().setOut(writer).setErr(writer).execute(line.split(" ", -1));
        assertThat(actual).as(text.toString()).isEqualTo(status);
        return text.toString();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--list --variant two:nosuch=2 | nosuch=2 is no setting of NetConfig or NodeBuilder",
                "--list --variant two:start | start is no setting",
                "--list --variant two:connsPerPeer=many | connsPerPeer=many has a bad value",
                "--list --variant two | a variant is NAME:",
                "--list nosuch | there is no row nosuch",
                "--list --shell ssh | need --hosts",
                "--list --rail eth1 | need --hosts",
                "--list --switch all | need --hosts",
                "--list --hosts 127.0.0.1,127.0.0.256 | two IPv4 addresses",
                "--list --chart /nodir/x.svg | in a folder that exists",
                "--list --switch nosuch" + HOSTS + " | --switch takes all",
                "--list tcp --switch all" + HOSTS + " | none of these rows can show",
                "--list rdma --switch whole_writes" + HOSTS + " | none of these rows can show no-whole_writes",
                "tcp-bulk --shell false" + HOSTS
                        + " | gives no shell in the checkout on 127.0.0.2: the shell has ended",
                "tcp-bulk --against nosuchrev | --against nosuchrev is neither"
            })
    void aMistakeEndsTheRunBeforeItMeasures(String line, String message) {
        assertThat(run(1, line)).contains(message);
    }

    @Test
    void theListHasWhatWouldRun() {
        assertThat(run(0, "--list tcp-file --against old --variant two:conns_per_peer=2,-Dkey=1"))
                .isEqualTo("tcp-file: [jlnet, netty, two, released]\n");
        assertThat(run(0, "--list rdma-deep --against none" + HOSTS)).contains("skipped lst: ");
        assertThat(run(0, "-h")).contains("--list");
    }

    @Test
    void aSwitchJoinsOnlyTheRowsThatItCanAffect() {
        assertThat(run(0, "--list tcp-file rdma --switch all --rail eth1 --against none" + HOSTS)
                        .lines())
                .contains(
                        "tcp-file: [jlnet, netty]",
                        "rdma-rails: [jlnet, one, no-relaxed_ordering, no-windows_on_demand, no-numa_local, no-whole_writes]",
                        "rdma-deep: [jlnet, no-numa_local]",
                        "rdma-pool: [jlnet, no-relaxed_ordering, no-huge_pages, no-windows_on_demand, no-numa_local]");
    }

    @Test
    void aSwitchIsASettingInEverySpelling() {
        RdmaRows.SWITCHES.forEach(
                name -> Variant.parse("off:" + Variant.without(name).words().get(0)));
        assertThat(Variant.without("hugePages").name()).isEqualTo("no-huge_pages");
        assertThat(Variant.without("huge-pages").name()).isEqualTo("no-huge_pages");
    }

    @Test
    void onlyAnUndiagnosedFailureKeepsItsStackTrace() {
        String trace = "\n\tat a.B.c(B.java:1)";
        assertThat(Plan.diagnosis(new IOException("on x: io.jlnet.lnet.LnetException: no device" + trace)))
                .isEqualTo("on x: no device");
        assertThat(Plan.diagnosis(new IOException("java.lang.NullPointerException" + trace)))
                .endsWith(trace);
    }
}
