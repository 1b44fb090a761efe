package io.jlnet.o2ib.internal.verbs;

/** An event from the connection manager or from a device. */
public sealed interface ControlEvent permits CmEvent, DeviceEvent {}
