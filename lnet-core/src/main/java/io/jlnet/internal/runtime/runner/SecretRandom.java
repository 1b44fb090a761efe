package io.jlnet.internal.runtime.runner;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/**
 * Random numbers that a peer cannot predict: the SHA-256 hashes of a secret and a counter. Each routed request takes
 * one for its handle, on the data path. The JDK has nothing for that: every {@link SecureRandom} locks and allocates,
 * and the other generators are predictable. Not thread-safe.
 */
final class SecretRandom implements RandomGenerator {
    private static final int HASH_BYTES = 32;

    private final byte[] input = new byte[HASH_BYTES + Long.BYTES];
    private final ByteBuffer counter = ByteBuffer.wrap(input);
    private final byte[] output = new byte[HASH_BYTES];
    private final ByteBuffer unused = ByteBuffer.wrap(output).position(HASH_BYTES);
    private final MessageDigest hash;

    SecretRandom() {
        new SecureRandom().nextBytes(input);
        try {
            hash = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }

    @Override
    public long nextLong() {
        if (!unused.hasRemaining()) {
            counter.putLong(HASH_BYTES, counter.getLong(HASH_BYTES) + 1);
            hash.update(input);
            try {
                hash.digest(output, 0, HASH_BYTES);
            } catch (DigestException e) {
                throw new IllegalStateException("SHA-256 gives 32 bytes", e);
            }
            unused.clear();
        }
        return unused.getLong();
    }
}
