package io.jlnet.cli.internal.manual;

import io.jlnet.cli.internal.command.Grammar;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the man pages and the shells' completions, from the grammar that jlnetctl parses by. The build runs it. */
public final class Manual {
    private Manual() {}

    /** The arguments are the {@code share} folder to write to, the version and an ISO time. */
    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandSpec program = Grammar.parser().getCommandSpec();
        ManPages pages = new ManPages(args[1], args[2].substring(0, "YYYY-MM-DD".length()));
        for (Map.Entry<String, String> page : pages.of(program).entrySet()) {
            write(share.resolve("man/man1/" + page.getKey() + ".1.gz"), page.getValue());
        }
        write(share.resolve("bash-completion/completions/jlnetctl"), Completion.forBash(program));
        write(share.resolve("zsh/site-functions/_jlnetctl"), Completion.forZsh(program));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = file.toString().endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
