package io.jlnet.internal.driver;

import io.jlnet.internal.loop.Scheduler;
import io.jlnet.internal.memory.PinBudget;

/** What a node gives each of its drivers. */
public record DriverContext(Scheduler scheduler, DriverSettings settings, PinBudget pinBudget, Guards guards) {}
