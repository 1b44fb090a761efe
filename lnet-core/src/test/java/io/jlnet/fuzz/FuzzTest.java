package io.jlnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A parser under test, as a function of bytes. JUnit feeds it seeded mutations of valid inputs, and the fuzz tier hands
 * it to Jazzer. An input is a fault if it throws anything, or takes far more work than its size can explain.
 */
public abstract class FuzzTest {
    private final int rounds;

    protected FuzzTest(int rounds) {
        this.rounds = rounds;
    }

    /** Returns valid inputs. */
    protected abstract List<byte[]> seeds() throws Exception;

    /** Throws if the product mishandles an input, and else returns whether it took it for valid. */
    protected abstract boolean accepts(byte[] input) throws Exception;

    /** For a parser that looks up host names, none of which may reach a name server. */
    protected static void requireHostsFile() {
        assumeTrue(
                System.getProperty("jdk.net.hosts.file") != null,
                "without -Djdk.net.hosts.file, made-up host names would be sent to a name server");
    }

    final boolean check(byte[] input) throws Exception {
        return Work.bounded(() -> accepts(input));
    }

    @Test
    final void acceptsWhatIsValidAndSurvivesItsMutations() throws Exception {
        List<byte[]> seeds = seeds();
        for (byte[] seed : seeds) {
            assertThat(checkAndShow(seed))
                    .as("seed %d is accepted", seeds.indexOf(seed))
                    .isTrue();
        }
        Mutator mutator = new Mutator(Long.getLong("jlnet.fuzz.seed", 1), seeds);
        int refused = 0;
        for (int left = Integer.getInteger("jlnet.fuzz.rounds", rounds); left > 0; left--) {
            refused += checkAndShow(mutator.next()) ? 0 : 1;
        }
        assertThat(refused).as("mutations that were refused").isPositive();
    }

    private boolean checkAndShow(byte[] input) {
        try {
            return check(input);
        } catch (Exception | AssertionError | StackOverflowError e) {
            throw new AssertionError("the input " + HexFormat.of().formatHex(input) + " is mishandled", e);
        }
    }
}
