package io.jlnet.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainParserTest {
    private static final List<String> OTHER_WORDS = List.of(
            "tcp",
            "2",
            "-1",
            "",
            "a b",
            "\"q\"",
            "@file",
            "${x}",
            "net",
            "ping",
            "true",
            "--",
            "-h",
            "-v",
            "--json",
            "--socket");

    @Test
    void agreesWithTheFullParser() {
        Random random = new Random(1);
        List<Command> commands = List.of(Command.values());
        int taken = 0;
        for (int i = 0; i < 2000; i++) {
            Command command = commands.get(random.nextInt(commands.size()));
            List<String> words = new ArrayList<>(List.of(command.words.split(" ", -1)));
            for (int more = random.nextInt(4); more > 0; more--) {
                if (!command.options.isEmpty() && random.nextBoolean()) {
                    words.add("--"
                            + command.options
                                    .get(random.nextInt(command.options.size()))
                                    .name());
                }
                words.add(OTHER_WORDS.get(random.nextInt(OTHER_WORDS.size())));
            }
            ParsedCommand plain = PlainParser.parse(words);
            if (plain != null) {
                assertThat(plain).as("%s", words).isEqualTo(FullParser.parse(words));
                taken++;
            }
        }
        assertThat(taken).isGreaterThan(500);
    }
}
