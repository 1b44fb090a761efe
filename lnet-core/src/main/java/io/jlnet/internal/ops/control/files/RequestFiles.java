package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Carries the text of configuration files in a request, so that the node never opens a file for a client. */
public final class RequestFiles {
    private static final String NAME = "name.";
    private static final String TEXT = Request.FILE_TEXT;

    private RequestFiles() {}

    /** Returns a request with a file or folder in it. */
    public static Request attach(Request request, Path path) throws LnetException {
        return attach(request, ConfigFiles.read(path));
    }

    /** Returns a request with the standard input in it. */
    public static Request attach(Request request, InputStream input) throws IOException {
        return attach(request, List.of(ConfigFiles.read("standard input", input)));
    }

    public static Request attach(Request request, List<Source> sources) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        for (int i = 0; i < sources.size(); i++) {
            arguments.put(NAME + i, sources.get(i).name());
            arguments.put(TEXT + i, sources.get(i).text());
        }
        return new Request(request.command(), arguments);
    }

    static List<Source> attached(Request request) {
        List<Source> sources = new ArrayList<>();
        for (int i = 0; request.has(TEXT + i); i++) {
            sources.add(new Source(request.text(NAME + i), request.text(TEXT + i)));
        }
        return sources;
    }

    /** Returns a request without its files, and without some other arguments. */
    static Request withoutFiles(Request request, String... others) {
        Map<String, String> arguments = new LinkedHashMap<>(request.arguments());
        for (int i = 0; arguments.remove(TEXT + i) != null; i++) {
            arguments.remove(NAME + i);
        }
        Stream.of(others).forEach(arguments::remove);
        return new Request(request.command(), arguments);
    }
}
