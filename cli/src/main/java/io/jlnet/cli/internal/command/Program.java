package io.jlnet.cli.internal.command;

/** What the program calls itself: the launcher says so when it is installed as {@code lnetctl}. */
final class Program {
    static final String NAME = System.getProperty("jlnet.name", "jlnetctl");

    private Program() {}
}
