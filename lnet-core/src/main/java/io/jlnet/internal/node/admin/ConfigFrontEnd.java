package io.jlnet.internal.node.admin;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.util.List;
import java.util.function.Consumer;

/** Reads and writes one node's configuration as text. The node knows no file format, so it is given one of these. */
public interface ConfigFrontEnd {
    /** See {@link Node#apply}. */
    List<String> apply(String configuration, Consumer<String> warnings) throws LnetException;

    /** See {@link Node#export}. */
    String export();
}
