package io.jlnet.internal.protocol.status;

/** A pool of send credits. As in LNet, {@code available} goes below 0 by the number of messages that wait. */
public record CreditStatus(int max, int available, int lowest) {}
