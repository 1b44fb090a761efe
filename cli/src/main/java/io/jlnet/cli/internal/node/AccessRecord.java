package io.jlnet.cli.internal.node;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.ops.control.SocketFiles;
import io.jlnet.internal.ops.control.files.NodeStart;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/**
 * A file beside the control socket that stores the node's access restrictions. Only {@code lnet unconfigure} removes
 * it, so a node that replaces a killed one keeps them.
 */
public record AccessRecord(Path socket) {
    private static final String SUFFIX = ".access";

    private Path file() {
        return Path.of(socket + SUFFIX);
    }

    private boolean exists() {
        return Files.exists(file(), LinkOption.NOFOLLOW_LINKS);
    }

    Map<String, String> read() throws LnetException {
        if (!exists()) {
            return Map.of();
        }
        try (Reader json = Channels.newReader(SocketFiles.openBeside(socket, SUFFIX), StandardCharsets.UTF_8)) {
            return Request.fromJson(json).arguments();
        } catch (IOException | IllegalArgumentException e) {
            throw new LnetException(
                    Reason.SYSTEM_ERROR,
                    "cannot read the last node's access restrictions from " + file() + " (" + e.getMessage()
                            + "); 'lnet unconfigure' removes it",
                    e);
        }
    }

    /** Removes the record instead if the settings restrict no more than the defaults. */
    void write(DriverSettings settings) throws LnetException {
        Map<String, String> options = NodeStart.nonDefaultOptions(settings);
        boolean restricts = options.containsKey("allow")
                || settings.requirePrivilegedPort()
                || !settings.listen()
                || (!settings.acceptHighPorts() && settings.acceptPort() >= DriverSettings.FIRST_HIGH_PORT);
        if (!restricts) {
            remove();
            return;
        }
        try (FileChannel channel = SocketFiles.openBeside(socket, SUFFIX);
                Writer json = Channels.newWriter(channel.truncate(0), StandardCharsets.UTF_8)) {
            json.write(JsonWriter.write(new Request("lnet configure", options).toTree()));
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot write " + file() + ": " + e.getMessage(), e);
        }
    }

    public void remove() throws LnetException {
        try {
            if (exists()) {
                Files.deleteIfExists(file());
            }
        } catch (IOException e) {
            throw new LnetException(Reason.SYSTEM_ERROR, "cannot remove " + file() + ": " + e, e);
        }
    }
}
