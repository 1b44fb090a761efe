/** jlnetctl, and the stand-alone node that it starts. It has no Java API. */
@org.jspecify.annotations.NullMarked
module io.jlnet.cli {
    requires ch.qos.logback.classic;
    requires ch.qos.logback.core;
    requires info.picocli;
    requires io.jlnet.core;
    requires io.prometheus.metrics.model;
    requires io.prometheus.writer.text;
    requires jdk.httpserver;
    requires org.slf4j;
}
