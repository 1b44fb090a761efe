package io.jlnet.fuzz;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes inputs and takes them apart. Several messages are one input, with a mark between them that survives edits. */
public final class Inputs {
    private static final String MARK = "|~|~";
    private static final int MOST_PARTS = 64;

    /** A message, after the one byte that tells a target what to do with it. */
    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    public record Part(int kind, byte[] bytes) {
        public ByteBuffer buffer() {
            return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    private Inputs() {}

    public static byte[] join(byte[]... pieces) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(pieces).forEach(all::writeBytes);
        return all.toByteArray();
    }

    public static byte[] part(int kind, byte[] bytes) {
        return join(new byte[] {(byte) kind}, bytes, MARK.getBytes(StandardCharsets.ISO_8859_1));
    }

    public static byte[] part(int kind, ByteBuffer bytes) {
        byte[] copy = new byte[bytes.limit()];
        bytes.get(0, copy);
        return part(kind, copy);
    }

    public static List<Part> parts(byte[] input) {
        return Stream.of(new String(input, StandardCharsets.ISO_8859_1).split(Pattern.quote(MARK), -1))
                .filter(part -> !part.isEmpty())
                .limit(MOST_PARTS)
                .map(part -> new Part(part.charAt(0), part.substring(1).getBytes(StandardCharsets.ISO_8859_1)))
                .toList();
    }

    public static List<byte[]> texts(String... texts) {
        return Stream.of(texts)
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    public static String text(byte[] input) {
        return new String(input, StandardCharsets.UTF_8);
    }

    /** Returns null for a refusal with a message. A subclass, such as {@link NumberFormatException}, is an accident. */
    public static <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            if (e.getClass() != IllegalArgumentException.class || e.getMessage() == null) {
                throw e;
            }
            return null;
        }
    }
}
