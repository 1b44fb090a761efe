package io.jlnet.cli.internal.command;

/** What the program calls itself: the launcher says so when it is installed as {@code lnetctl} or {@code lctl}. */
final class Program {
    static final String NAME = System.getProperty("jlnet.name", "jlnetctl");

    static final boolean IS_LCTL = NAME.equals("lctl");

    private Program() {}

    /** Takes lnetctl's status, which is 256 less the errno. lctl's is the errno itself. */
    static int exitStatus(int status) {
        return IS_LCTL && status > 1 ? 256 - status : status;
    }
}
