package io.jlnet.test.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.protobuf.services.HealthStatusManager;
import io.jlnet.lnet.Node;
import io.netty.channel.EventLoopGroup;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's gRPC lines, whose fence has a second word so that ManualTest leaves them alone. */
@Tag("slow")
class ReadmeTest {
    private static final String PROGRAM = """
            import io.grpc.*;
            import io.grpc.netty.*;
            import io.jlnet.NodeBuilder;
            import io.jlnet.lnet.*;
            import io.jlnet.netty.LnetChannels;
            import io.netty.channel.*;
            import io.netty.channel.nio.NioIoHandler;

            public class Readme {
                public static Object[] run(BindableService service) throws Exception {
            %s
                    return new Object[] {loops, server, channel, serverNode, clientNode};
                }
            }
            """;

    @Test
    void itsLinesCarryACallOverJlnet(@TempDir Path folder) throws Exception {
        compile(folder);
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Object[] made = (Object[]) loader.loadClass("Readme")
                    .getMethod("run", BindableService.class)
                    .invoke(null, new HealthStatusManager().getHealthService());
            ManagedChannel channel = (ManagedChannel) made[2];
            try {
                HealthCheckResponse reply =
                        HealthGrpc.newBlockingStub(channel).check(HealthCheckRequest.getDefaultInstance());

                assertThat(reply.getStatus()).isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
                assertThat(((Node) made[3]).counters().received()).isPositive();
            } finally {
                channel.shutdownNow();
                ((Server) made[1]).shutdownNow().awaitTermination();
                ((EventLoopGroup) made[0])
                        .shutdownGracefully(0, 10, TimeUnit.SECONDS)
                        .sync();
                ((Node) made[4]).close();
                ((Node) made[3]).close();
            }
        }
    }

    private static void compile(Path folder) throws Exception {
        Matcher lines =
                Pattern.compile("(?s)```java grpc\n(.*?)```").matcher(Files.readString(Path.of("../../../README.md")));
        assertThat(lines.find()).as("the README has gRPC lines").isTrue();
        Path source = Files.writeString(
                folder.resolve("Readme.java"),
                PROGRAM.formatted(lines.group(1).replace("9880", "" + TcpNodes.freePort())));
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        String classPath = System.getProperty("java.class.path");
        ToolProvider.findFirst("javac").orElseThrow().run(out, out, "-proc:none", "-cp", classPath, source.toString());
        assertThat(printed.toString()).as("what the compiler says").isEmpty();
    }
}
