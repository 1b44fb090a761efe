package io.jlnet.test.kernel;

import io.jlnet.test.guest.Bed;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps kernel LNet and its selftest running in guest 2 from one test of a class to the next, without a driver. */
final class ResidentLnet implements AfterAllCallback {
    private Bed bed;
    private KernelLnet kernel;
    private List<Object> loadedAs;
    private int loadedInBoot;

    /** Loads it anew only for another version, other parameters of the module {@code lnet}, or after a reboot. */
    KernelLnet get(Bed bed, String version, String lnetParameters) {
        List<Object> wanted = List.of(version, lnetParameters, bed.two().boots());
        if (!wanted.equals(loadedAs)) {
            unload();
            this.bed = bed;
            kernel = new KernelLnet(bed.two(), version, lnetParameters);
            loadedAs = wanted;
            loadedInBoot = bed.two().boots();
            kernel.startWithoutNets();
        }
        return kernel;
    }

    private void unload() {
        if (loadedAs != null && loadedInBoot == bed.two().boots()) {
            loadedAs = null;
            kernel.close();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (bed != null) {
            boolean failed = true;
            try {
                unload();
                failed = false;
            } finally {
                bed.reset(failed);
            }
        }
    }
}
