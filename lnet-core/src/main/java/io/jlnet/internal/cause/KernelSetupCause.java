package io.jlnet.internal.cause;

import io.jlnet.lnet.Reason;

/** What can be wrong with the modules and the configuration of the kernel's LNet. Only the doctor reports these. */
public enum KernelSetupCause implements Cause {
    MODULE_MISMATCH(Reason.NO_DRIVER),
    MODULE_NOT_LOADABLE(Reason.NO_DRIVER),
    BUILT_WITHOUT_O2IB(Reason.NO_DRIVER),
    NET_NOT_STARTED(Reason.INTERFACE_DOWN),
    CONFIG_DIFFERS(Reason.BAD_ARGUMENT),
    NOT_EXAMINED(Reason.NOT_ALLOWED);

    private final Reason reason;

    KernelSetupCause(Reason reason) {
        this.reason = reason;
    }

    @Override
    public Reason reason() {
        return reason;
    }
}
