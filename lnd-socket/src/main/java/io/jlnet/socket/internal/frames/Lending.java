package io.jlnet.socket.internal.frames;

import io.jlnet.internal.runtime.loop.Scheduler;

/**
 * Lets a reader or a writer lend large payloads to I/O threads.
 *
 * @param onProgress runs on the loop whenever the reader should read again, or the writer write; and at other times
 */
public record Lending(Scheduler loop, Runnable onProgress) {}
