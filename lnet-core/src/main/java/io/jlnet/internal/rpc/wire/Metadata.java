package io.jlnet.internal.rpc.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request's metadata, which lies between its header and its body: the count of entries, then each key and value as a
 * length and UTF-8. Counts and lengths have 16 bits. Immutable.
 */
public final class Metadata {
    /** For all keys and values together. */
    public static final int MAX_BYTES = 8 << 10;

    public static final int MAX_ENTRIES = 64;
    /** The most that it takes on the wire. */
    public static final int MAX_SIZE = Short.BYTES + MAX_ENTRIES * 2 * Short.BYTES + MAX_BYTES;

    public static final Metadata NONE = new Metadata(Map.of(), 0);

    /** Roughly the memory that an entry takes besides its text. */
    private static final int ENTRY_BYTES = 128;

    private final Map<String, String> entries;
    private final int textBytes;
    /** Made by the first send. A race only makes it twice. */
    private volatile byte @Nullable [] encoded;

    private Metadata(Map<String, String> entries, int textBytes) {
        this.entries = Collections.unmodifiableMap(entries);
        this.textBytes = textBytes;
    }

    public Map<String, String> asMap() {
        return entries;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Returns a changed copy; null removes the key. An exception quotes no value, which may be a secret. */
    public Metadata with(String key, @Nullable String value) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("a metadata key cannot be empty");
        }
        Map<String, String> changed = new LinkedHashMap<>(entries);
        String old = value == null ? changed.remove(key) : changed.put(key, value);
        long bytes = textBytes - bytesOf(key, old) + bytesOf(key, value);
        if (bytes > MAX_BYTES || changed.size() > MAX_ENTRIES) {
            throw new IllegalArgumentException("metadata has at most " + MAX_BYTES + " bytes in " + MAX_ENTRIES
                    + " entries; with '" + key + "' it would have " + bytes + " in " + changed.size());
        }
        return new Metadata(changed, (int) bytes);
    }

    private static long bytesOf(String key, @Nullable String value) {
        return value == null ? 0 : (long) key.getBytes(UTF_8).length + value.getBytes(UTF_8).length;
    }

    /** Returns the bytes that it takes on the wire. */
    public int size() {
        return isEmpty() ? 0 : Short.BYTES + entries.size() * 2 * Short.BYTES + textBytes;
    }

    /** Returns roughly the memory that it takes. */
    public int footprint() {
        return textBytes + entries.size() * ENTRY_BYTES;
    }

    /** Encodes it ahead of time, so that the loop need not allocate. */
    public Metadata prepared() {
        var unused = encoded();
        return this;
    }

    void write(ByteBuffer to, int at) {
        to.put(at, encoded());
    }

    private byte[] encoded() {
        byte[] known = encoded;
        if (known == null) {
            ByteBuffer to = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
            if (!isEmpty()) {
                to.putShort((short) entries.size());
            }
            entries.forEach((key, value) -> putText(putText(to, key), value));
            known = to.array();
            encoded = known;
        }
        return known;
    }

    private static ByteBuffer putText(ByteBuffer to, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return to.putShort((short) bytes.length).put(bytes);
    }

    /** Reads it from the start of a range, and returns null if it is malformed. Retries on a full heap. */
    static @Nullable Metadata read(ByteBuffer from, int at, int length) {
        for (int retries = 0; ; retries++) {
            try {
                return read(from.slice(at, length).order(ByteOrder.LITTLE_ENDIAN));
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    private static @Nullable Metadata read(ByteBuffer from) {
        int count = nextNumber(from);
        if (count < 1 || count > MAX_ENTRIES) {
            return null;
        }
        Map<String, String> entries = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            String key = nextText(from);
            String value = nextText(from);
            if (key == null || key.isEmpty() || value == null || entries.put(key, value) != null) {
                return null;
            }
        }
        int textBytes = from.position() - Short.BYTES - count * 2 * Short.BYTES;
        return textBytes <= MAX_BYTES ? new Metadata(entries, textBytes) : null;
    }

    private static int nextNumber(ByteBuffer from) {
        return from.remaining() < Short.BYTES ? -1 : Short.toUnsignedInt(from.getShort());
    }

    private static @Nullable String nextText(ByteBuffer from) {
        int length = nextNumber(from);
        if (length < 0 || length > from.remaining()) {
            return null;
        }
        ByteBuffer text = from.slice(from.position(), length);
        from.position(from.position() + length);
        try {
            return UTF_8.newDecoder().decode(text).toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }
}
