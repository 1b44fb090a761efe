package io.jlnet.lnet;

/**
 * Is told how a {@link Transfer} ends: one of {@link #onSuccess} and {@link #onFailure}, then {@link #onRelease}. Runs
 * on the node's loop, so it must not block, and never inside a call that the listener's own code made.
 */
public interface TransferListener {
    /** The transfer moved {@code length} bytes. */
    void onSuccess(Transfer transfer, long length);

    /** The transfer failed. Its buffer may be read or written until the release. */
    void onFailure(Transfer transfer, LnetException failure);

    /** The buffer and the transfer are the caller's again. This is the place to start the next one. */
    void onRelease(Transfer transfer);
}
