package io.jlnet.test.embed;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.jlnet.NodeBuilder;
import io.jlnet.example.BlockClient;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.ServiceException;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, with small files. */
class BlockStoreTest {
    @TempDir
    Path folder;

    private StoreChain chain;
    private Node node;
    private BlockClient client;

    private void start() throws IOException {
        chain = new StoreChain(LoopbackNodes.freshNid(), folder);
        node = new NodeBuilder().detectLeaks().start();
        client = new BlockClient(node, chain.nids(), StoreChain.TOKEN);
    }

    @AfterEach
    void stop() {
        if (client != null) {
            client.close();
            node.close();
            chain.close();
        }
    }

    @Test
    void eachFileReplacesTheLastOnEveryServerAndComesBackTheSame() throws IOException {
        start();
        for (int length : new int[] {(5 << 20) + 3, 1, 0}) {
            Path file = Files.write(folder.resolve("in"), Bytes.pattern(length, length));
            client.copyIn(file, "disk.img");
            assertThat(client.stat("disk.img")).isEqualTo(length);
            client.copyOut("disk.img", folder.resolve("out"));
            assertThat(Files.mismatch(file, folder.resolve("out"))).isEqualTo(-1);
            for (Path copy : chain.copiesOf("disk.img")) {
                assertThat(Files.mismatch(file, copy)).isEqualTo(-1);
            }
        }
    }

    @Test
    void aLongListingIsOneCallAndAWatchEndsWithItsBlock() throws Exception {
        start();
        FutureTask<Long> watch = new FutureTask<>(() -> client.watch("late"));
        new Thread(watch).start();
        List<String> names =
                IntStream.range(100, 400).mapToObj(i -> i + "x".repeat(120)).toList();
        for (String name : names) {
            Files.createFile(chain.folder(2).resolve(name));
        }
        assertThat(client.list()).isEqualTo(names);
        assertThat(watch).isNotDone();
        client.put("late", node.buffers().wrap(ByteBuffer.allocate(3)));
        assertThat(List.of(watch.get(), client.watch("late"))).containsOnly(3L);
    }

    @Test
    void errorsSayWhatIsWrongAndChangeNothing() throws IOException {
        start();
        Path file = Files.writeString(folder.resolve("file"), "precious");
        assertThatThrownBy(() -> client.copyOut("absent", file))
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.code()).isEqualTo(2))
                .hasMessageContaining("absent");
        assertThatThrownBy(() -> client.copyIn(file, "../file")).hasFieldOrPropertyWithValue("code", 22);
        assertThatThrownBy(() -> client.copyIn(folder.resolve("none"), "v")).isInstanceOf(NoSuchFileException.class);
        try (BlockClient stranger = new BlockClient(node, chain.nids(), "guess")) {
            assertThatThrownBy(() -> stranger.copyIn(file, "v")).hasFieldOrPropertyWithValue("code", 13);
        }
        assertThat(file).hasContent("precious");
        assertThat(client.list()).isEmpty();

        client.copyIn(file, "v");
        try (Buffer sink = node.buffers().allocate(20)) {
            assertThatThrownBy(() -> client.get("v", sink.slice(0, 7))).hasFieldOrPropertyWithValue("code", 22);
            assertThat(Bytes.of(sink.slice(0, client.get("v", sink))))
                    .asString(StandardCharsets.UTF_8)
                    .isEqualTo("precious");
        }
    }

    @Test
    void itUsesThePublicApiOnly() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "java..", "io.jlnet", "io.jlnet.lnet", "io.jlnet.rpc", "io.jlnet.example", "org.jspecify..", "")
                .check(new ClassFileImporter().importPackagesOf(BlockClient.class));
    }
}
