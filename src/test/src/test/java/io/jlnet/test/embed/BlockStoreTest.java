package io.jlnet.test.embed;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.jlnet.example.BlockClient;
import io.jlnet.example.BlockServer;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.ServiceException;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, with small files. */
class BlockStoreTest {
    @TempDir
    Path folder;

    private Node serverNode;
    private Node clientNode;
    private RpcServer server;
    private BlockClient client;

    @BeforeEach
    void start() throws IOException {
        LoopbackNodes nodes = new LoopbackNodes();
        serverNode = nodes.builder().detectLeaks().start();
        clientNode = nodes.builder().detectLeaks().start();
        server = BlockServer.start(serverNode, Files.createDirectory(folder.resolve("store")));
        client = new BlockClient(clientNode, serverNode.nids().get(0));
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
        clientNode.close();
        serverNode.close();
    }

    @Test
    void eachFileReplacesTheLastAndComesBackTheSame() throws IOException {
        for (int length : new int[] {(5 << 20) + 3, 1, 0}) {
            Path file = Files.write(folder.resolve("in"), Bytes.pattern(length, length));
            client.copyIn(file, "disk.img");
            assertThat(client.stat("disk.img")).isEqualTo(length);
            client.copyOut("disk.img", folder.resolve("out"));
            assertThat(Files.mismatch(file, folder.resolve("out"))).isEqualTo(-1);
        }
    }

    @Test
    void errorsSayWhatIsWrongAndChangeNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "precious");
        assertThatThrownBy(() -> client.copyOut("absent", file))
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.code()).isEqualTo(2))
                .hasMessageContaining("absent");
        assertThatThrownBy(() -> client.copyIn(file, "../file")).hasFieldOrPropertyWithValue("code", 22);
        assertThatThrownBy(() -> client.copyIn(folder.resolve("none"), "v")).isInstanceOf(NoSuchFileException.class);
        assertThat(file).hasContent("precious");

        client.copyIn(file, "v");
        try (Buffer part = clientNode.buffers().allocate(4)) {
            assertThatThrownBy(() -> client.read("v", 5, part)).hasFieldOrPropertyWithValue("code", 22);
            assertThatThrownBy(() -> client.read("v", -1, part)).hasFieldOrPropertyWithValue("code", 22);
            client.read("v", 4, part);
            assertThat(Bytes.of(part)).asString(StandardCharsets.UTF_8).isEqualTo("ious");
        }
    }

    @Test
    void itUsesThePublicApiOnly() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "io.jlnet", "io.jlnet.lnet", "io.jlnet.rpc", "io.jlnet.example", "")
                .check(new ClassFileImporter().importPackagesOf(BlockClient.class));
    }
}
