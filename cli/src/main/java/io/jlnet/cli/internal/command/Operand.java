package io.jlnet.cli.internal.command;

/** A word that a command takes by its position. It reaches the node under its label in lower case. */
record Operand(String label, boolean required, String help) {}
