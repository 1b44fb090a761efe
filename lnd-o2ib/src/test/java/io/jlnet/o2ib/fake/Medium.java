package io.jlnet.o2ib.fake;

/** The cables and the clock of a simulation, between IPv4 addresses. It runs every action on the one thread there is. */
public interface Medium {
    /** When this turns true again, {@link FakeFabric#resume} is due. */
    boolean passes(int from, int to);

    /** Returns whether so many bytes get through a way that {@link #passes}. */
    boolean fits(int from, int to, long bytes);

    /** Runs an action once the bytes have had time to cross. Packets keep their order on each way. */
    void carry(int from, int to, long bytes, Runnable arrival);

    /** Runs an action once a sender that hears nothing would give up. */
    void afterRetries(Runnable giveUp);
}
