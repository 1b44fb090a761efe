package io.jlnet.test.grpc;

/** Loads on the host the classes that {@link InGuest} needs, so that the JVM can archive them for the slow guests. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) {
        try {
            FlightTest.moveOverTcp(1);
            System.exit(0);
        } catch (Exception | Error e) {
            e.printStackTrace(System.out);
            System.exit(1);
        }
    }
}
