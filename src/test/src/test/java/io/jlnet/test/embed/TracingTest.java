package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's recipes for tokens and tracing, on OpenTelemetry's own SDK. */
class TracingTest implements SpanExporter {
    private final List<SpanData> spans = new CopyOnWriteArrayList<>();

    @Test
    void twoHopsAreOneTraceAndARefusalIsAnother(@TempDir Path folder) throws Exception {
        GlobalOpenTelemetry.resetForTest();
        try (SdkTracerProvider provider = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(this))
                .build()) {
            OpenTelemetrySdk.builder().setTracerProvider(provider).buildAndRegisterGlobal();
            new ManualTest().itsCodeDoesWhatItSays("docs/interceptors.md", folder);
        } finally {
            GlobalOpenTelemetry.resetForTest();
        }
        assertThat(spans.stream()
                        .filter(span -> !span.getParentSpanContext().isValid())
                        .map(this::describe))
                .containsExactly(
                        "CLIENT front/0 UNSET [remote SERVER front/0 UNSET"
                                + " [CLIENT back/0 UNSET [remote SERVER back/0 UNSET []]]]",
                        "CLIENT front/0 ERROR [remote SERVER front/0 ERROR []]");
        assertThat(spans).hasSize(6);
    }

    private String describe(SpanData span) {
        List<String> children = spans.stream()
                .filter(child -> child.getTraceId().equals(span.getTraceId()))
                .filter(child -> child.getParentSpanId().equals(span.getSpanId()))
                .map(this::describe)
                .toList();
        return (span.getParentSpanContext().isRemote() ? "remote " : "") + span.getKind() + " " + span.getName() + " "
                + span.getStatus().getStatusCode() + " " + children;
    }

    @Override
    public CompletableResultCode export(Collection<SpanData> ended) {
        spans.addAll(ended);
        return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode flush() {
        return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
        return CompletableResultCode.ofSuccess();
    }
}
