package io.jlnet.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PendingHandshakesTest {
    private final PendingHandshakes<Character, String> pending = new PendingHandshakes<>();

    private void add(String... handshakes) {
        for (String each : handshakes) {
            pending.add(each, each.charAt(0));
        }
    }

    @Test
    void theAddressWithTheMostLosesItsOldestIfItIsAboveTheThreshold() {
        add("a1", "b1", "b2");
        assertThat(pending.toEvict(1)).isEqualTo("b1");
        assertThat(pending.toEvict(2)).isNull();
    }

    @Test
    void amongEqualAddressesTheOldestGoes() {
        add("b1", "a1", "a2", "b2");
        assertThat(pending.toEvict(0)).isEqualTo("b1");
    }

    @Test
    void aSecondRemovalChangesNothing() {
        add("a1", "a2", "b1");
        pending.remove("a1");
        pending.remove("a1");
        assertThat(pending.countFrom('a')).isOne();
        assertThat(pending.all()).containsExactly("a2", "b1");
    }
}
