package io.jlnet.o2ib.fake;

/** The cables and the clock of a simulation, between IPv4 addresses. It runs every action on the one thread there is. */
public interface Medium {
    /** When this turns true again, {@link FakeFabric#resume} is due. */
    boolean passes(int from, int to);

    /** Runs an action once a packet has had time to cross, and after those that were given for this way before. */
    void carry(int from, int to, Runnable arrival);

    /** Runs an action once a sender that hears nothing would give up. */
    void afterRetries(Runnable giveUp);
}
