package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.read.Source;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** lnet.conf, modprobe's options and lnet_routes.conf. What is read is written in a form that means the same. */
class ConfigFuzzTest extends FuzzTest {
    private final Machine machine = new Machine();

    ConfigFuzzTest() {
        super(50);
        // Reading needs its interfaces only.
        machine.close();
    }

    @Override
    protected List<byte[]> seeds() {
        requireHostsFile();
        Stream<String> samples =
                ConfigSamplesTest.samples().stream().map(name -> Machine.resource("samples/" + name + ".conf"));
        String aliases = "defaults: {tcp: &t {credits: 64, CPT: [0, 1]}, o2ib: {<<: *t, tos: !!int 3}}\n";
        return Inputs.texts(Stream.concat(samples, Stream.of(aliases)).toArray(String[]::new));
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        String canonical;
        try {
            canonical = meaningOf(Source.of("f", input).text());
        } catch (FileLocation.BadFileException e) {
            assertThat(e.getMessage()).startsWith("f:").hasSizeLessThan(1000);
            return false;
        }
        assertThat(meaningOf(canonical)).isEqualTo(canonical);
        return true;
    }

    private String meaningOf(String text) {
        // The warnings follow, as comments.
        return ("\n" + machine.convert(text)).split("\n# ", 2)[0].strip();
    }
}
