package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.ops.control.message.Problem;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --wait} for the interfaces of a file. */
class FileWaitTest {
    private final Machine machine = new Machine();

    @AfterEach
    void close() {
        machine.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            import|net: {net type: tcp, interfaces: late0}
            apply|options lnet ip2nets="tcp(late0) 203.0.113.*"
            lnet configure|ip2nets: {net-spec: tcp, interfaces: [late0, eth1]}
            """)
    void anInterfaceThatComesLateIsTaken(String command, String text) {
        // After more looks than reading the file takes.
        AtomicInteger looks = new AtomicInteger();
        machine.onLook = () -> {
            if (looks.incrementAndGet() == 4) {
                machine.addresses.add("late0 203.0.113.1");
            }
        };
        machine.run(command + " --wait 60", text);

        assertThat(machine.nids()).startsWith("203.0.113.1@tcp");
    }

    @Test
    void whatIsStillMissingAtTheEndIsReported() {
        assertThat(machine.call("import --wait 0.01", "net: {net type: tcp, interfaces: late0}")
                        .errors())
                .extracting(Problem::cause)
                .containsExactly("no-such-interface");
        assertThat(machine.call("import --del --wait 1", "net:").errors())
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.cause()).isEqualTo("bad-argument");
                    assertThat(problem.descr()).contains("--wait", "--del");
                });
    }

    @ParameterizedTest
    @CsvSource({"import", "apply --wait 3600"})
    void aNetWithoutADriverIsNeitherBlamedOnItsInterfaceNorWaitedFor(String command) {
        String text = "net:\n- {net type: tcp, interfaces: eth0}\n- {net type: kfi, interfaces: cxi1}";

        assertThat(machine.call(command, text).errors())
                .extracting(Problem::cause)
                .containsExactly("no-driver");
        assertThat(machine.claimed).isEmpty();
    }
}
