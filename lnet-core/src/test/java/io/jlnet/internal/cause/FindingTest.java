package io.jlnet.internal.cause;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import org.junit.jupiter.api.Test;

class FindingTest {
    private static final Finding FOUND = HostCause.NO_ADDRESS.broken("none", "saw \"x\"\n\u001b", "add one");

    @Test
    void aDiagnosisSurvivesFaultsExceptionsAndTheControlSocket() {
        LnetException failure = Fault.of(FOUND.toException()).toException(Stage.SEND, Nid.parse("127.0.0.1@tcp"));
        LnetException wrapped = new LnetException(failure.reason(), "outer", failure);
        Reply reply = Reply.fromJson(Reply.failed(Problem.of(wrapped)).toJson());
        assertThat(reply.errors()).containsExactly(new Problem(-99, "outer", FOUND.diagnosis()));
        assertThat(reply.errors().get(0).toTree().keySet())
                .containsExactly("errno", "descr", "cause", "evidence", "fix");
    }

    @Test
    void aFailureWithoutADiagnosisHasItsReasonAsItsCause() {
        Diagnosis usual = new LnetException(Reason.NOT_LISTENING, "outer", FOUND.toException()).diagnosis();
        assertThat(usual.cause()).isEqualTo("not-listening");
        assertThat(usual.fix())
                .isNotEmpty()
                .isEqualTo(Diagnosis.of(Reason.NOT_LISTENING).fix());
        assertThat(Problem.of(Reason.BAD_ARGUMENT, "x").toTree().keySet()).containsExactly("errno", "descr", "cause");
    }

    @Test
    void aNameStaysOneWordOfACommand() {
        assertThat(Shell.quote("ib0.8001")).isEqualTo("ib0.8001");
        assertThat(Shell.quote("a;b$(c)")).isEqualTo("'a;b$(c)'");
        assertThat(Shell.quote("it's")).isEqualTo("'it'\\''s'");
        assertThat(Shell.quote("")).isEqualTo("''");
    }
}
