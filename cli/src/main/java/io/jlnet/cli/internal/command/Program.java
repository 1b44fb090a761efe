package io.jlnet.cli.internal.command;

/** The program's name. The launcher sets it when it is installed as {@code lnetctl} or {@code lctl}. */
final class Program {
    static final String NAME = System.getProperty("jlnet.name", "jlnetctl");

    static final boolean IS_LCTL = NAME.equals("lctl");

    private Program() {}

    /** Converts lnetctl's exit status, which is 256 less the errno, to lctl's, which is the errno itself. */
    static int exitStatus(int status) {
        return IS_LCTL && status > 1 ? 256 - status : status;
    }
}
