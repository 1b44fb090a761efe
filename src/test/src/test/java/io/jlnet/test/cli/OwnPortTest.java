package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stand-alone nodes with ports, beside a plain one. */
@Tag("slow")
class OwnPortTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eachHasASocketAndIsListedUntilItEnds() throws Exception {
        Output output = sandbox.sh("""
                jlnetctl net add --net tcp --if a0
                jlnetctl lnet configure --port 9001
                jlnetctl --node 9001 net add --net tcp --if a0
                jlnetctl --node 10.9.0.1:9001@tcp export | sed s/9001/0/ >/run/any.conf
                port=$(jlnetctl lnet configure --config /run/any.conf | sed -n 's/^port: //p')
                jlnetctl --node $port ping 10.9.0.1:9001@tcp >/dev/null
                jlnetctl --node $port lnet unconfigure
                jlnetctl serve --port 9002 --config /run/any.conf 2>/run/serve.log &
                for try in $(seq 300); do grep -q serves /run/serve.log && break; sleep 0.1; done
                peer jlnetctl doctor --peer 10.9.0.1:9002@tcp >/dev/null
                jlnetctl node list | grep -c pid:
                kill -9 $!
                wait $! || true
                jlnetctl node list | grep -o '10.9.*'
                ls /run/jlnet | grep -c ^node-
                """);
        assertThat(output.status()).as("%s", output).isZero();
        assertThat(output.out()).isEqualTo("3\n10.9.0.1@tcp\n10.9.0.1:9001@tcp\n2\n");
        assertThat(output.err()).contains("name it with --node 9001");
    }
}
