package io.jlnet.shim.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells which CPU a binary is for. */
final class ElfHeader {
    static final int NOT_ELF = -1;

    private static final int MAGIC = 0x7f454c46;
    private static final int MACHINE = 18;

    private ElfHeader() {}

    /** Returns a number that is only good for comparing. */
    static int machineOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(MACHINE + 2));
            return header.limit() < MACHINE + 2 || header.getInt(0) != MAGIC ? NOT_ELF : header.getChar(MACHINE);
        }
    }
}
