package io.jlnet.test.contract;

import io.jlnet.lnet.LnetException;

/** The o2ib driver on a real device: Soft-RoCE in a guest, or a card. */
@RdmaDeviceNodes.Needed
class RdmaDeviceContractTest extends DriverContract {
    @Override
    Ends connect() throws LnetException {
        return Ends.of(RdmaDeviceNodes.start(0), RdmaDeviceNodes.start(1));
    }
}
