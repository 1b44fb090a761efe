package io.jlnet.internal.protocol.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jlnet.lnet.Nid;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScopeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp[1-3]                | true  | 10.0.0.1@tcp3   | 10.0.0.1@tcp
            tcp[0,4-8/2]            | true  | 10.0.0.1@tcp    | 10.0.0.1@tcp5
            o2ib*                   | true  | 10.0.0.1@o2ib77 | 10.0.0.1@tcp77
            10.0.0.[1-2]@o2ib[1-2]  | false | 10.0.0.2@o2ib2  | 10.0.0.3@o2ib2
            *@tcp[1-2]              | false | 10.0.0.2@tcp1   | 10.0.0.2@tcp3
            tcp1                    | true  | 10.0.0.2@tcp1   | 10.0.0.2@tcp
            """)
    void itNamesNetsOrNids(String text, boolean isNet, String inside, String outside) {
        Scope scope = Scope.parse(text);
        assertThat(scope.isNet()).isEqualTo(isNet);
        assertThat(scope.contains(Nid.parse(inside))).isTrue();
        assertThat(scope.contains(Nid.parse(outside))).isFalse();
        assertThat(scope).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp[3-1]", "tcp[]", "tcp[a]", "tpc[1-2]", "tcp1[1-2]", "10.0.0@tcp[1-2]", "tcp[1-2"})
    void aBadRangeIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Scope.parse(text));
    }
}
