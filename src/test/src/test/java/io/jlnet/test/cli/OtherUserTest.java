package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a second user has put in the sandbox's shared folders is not taken for this user's own. */
@Tag("slow")
class OtherUserTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @BeforeEach
    void makeASharedFolder() throws Exception {
        host.sh("mkdir -m 1777 /run/shared").ok();
    }

    @Test
    void aNodeThatTookTheNameFirstGetsNoCommand() throws Exception {
        host.sh("nobody jlnetctl --socket /run/shared/s lnet configure").ok();
        host.sh("jlnetctl --socket /run/shared/s lnet configure")
                .failed("not-allowed", "/run/shared/s", "another user");
        // The socket file is the caller's own, as it would be if it were swapped after the owner check.
        host.sh("""
                chown 1234 /run/shared/s
                setpriv --reuid 1234 --regid 1234 --clear-groups jlnetctl --socket /run/shared/s net show
                """).failed("not-allowed", "/run/shared/s", "another user");
    }

    @Test
    void aFileThatWaitsBesideTheSocketIsNotUsed() throws Exception {
        for (String suffix : List.of("start", "lock", "log")) {
            host.sh("nobody touch /run/shared/$1.$1; jlnetctl --socket /run/shared/$1 lnet configure", suffix)
                    .failed("not-allowed", suffix + "." + suffix, "another user");
        }
        assertThat(host.sh("nodes; find /run/shared -type f -size +0").ok()).isEmpty();
    }

    @Test
    void nativeCodeComesOnlyFromWhereNoOtherUserCanWrite() throws Exception {
        assumeTrue(host.sh("ldconfig -p | grep librdmacm.so.1").status() == 0, "needs librdmacm");
        String maps = host.sh("""
                umask 0
                JLNET_JAVA_OPTS="$JLNET_JAVA_OPTS -Djava.io.tmpdir=/run/shared" \\
                  jlnetctl net add --net o2ib --if a0 --fallback tcp 2>/dev/null
                grep -o '/run/shared/.*' /proc/$(nodes)/maps | sort -u | tr -d 0-9 | sort
                cp /proc/$(nodes)/map_files/$(awk '/libjlnet/ {print $1; exit}' /proc/$(nodes)/maps) /run/shim.so
                jlnetctl lnet unconfigure; ls /run/shared
                """).ok();
        assertThat(maps).isEqualTo("/run/shared/jlnet/jffi.so (deleted)\n/run/shared/jlnet/libjlnet.so (deleted)\n");

        host.sh("nobody mkdir /run/shared/theirs; install -o 65534 -m 644 /run/shim.so /run/shared/shim.so")
                .ok();
        String add = "JLNET_JAVA_OPTS=\"$JLNET_JAVA_OPTS $1\" jlnetctl net add --net o2ib --if a0";
        host.sh(add, "-Djava.io.tmpdir=/run/shared/theirs").failed("shim-not-loadable", "other users can replace");
        host.sh(add, "-Djlnet.shim.path=/run/shared/shim.so").failed("shim-not-loadable", "another user can change");
        host.sh(add, "-Djlnet.shim.path=/run/shim.so -Djava.io.tmpdir=/run/shared/theirs")
                .failed("shim-not-loadable", "other users can replace");
    }
}
