package io.jlnet.internal.driver;

import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.memory.PinBudget;

/** What a node gives each of its drivers. */
public record DriverContext(Scheduler scheduler, DriverSettings settings, PinBudget pinBudget, Guards guards) {}
