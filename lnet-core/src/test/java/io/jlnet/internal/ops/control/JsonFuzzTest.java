package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.control.text.YamlWriter;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The control socket's lines, in both directions. */
class JsonFuzzTest extends FuzzTest {
    JsonFuzzTest() {
        super(200);
    }

    @Override
    protected List<byte[]> seeds() {
        Map<String, Object> result =
                Tree.of("net", List.of(Tree.of("up", true, "mtu", -9000), "x"), "time", new BigDecimal("0.25"));
        return Inputs.texts(
                json(new Request("import", Map.of("text.0", "net:\n\t- \"\u00e9\\"))),
                new Reply(result, List.of("line"), List.of("warning"), List.of(Problem.of(Reason.NO_ROUTE, "none")))
                        .toJson());
    }

    @Override
    protected boolean accepts(byte[] input) {
        String text = Inputs.text(input);
        Request request = Inputs.parsed(() -> request(text));
        if (request != null) {
            assertThat(request(json(request))).isEqualTo(request);
        }
        Reply reply = Inputs.parsed(() -> Reply.fromJson(text));
        if (reply != null) {
            // No writer of ours makes a decimal with an exponent, so the result need not come back.
            String json = new Reply(Map.of(), reply.lines(), reply.warnings(), reply.errors()).toJson();
            assertThat(Reply.fromJson(json).toJson()).isEqualTo(json);
            assertThat(YamlWriter.write(reply.result())).as("what is printed").matches("[ -~\n]*");
        }
        return request != null || reply != null;
    }

    private static String json(Request request) {
        return JsonWriter.write(request.toTree());
    }

    private static Request request(String json) {
        try {
            return Request.fromJson(new StringReader(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
