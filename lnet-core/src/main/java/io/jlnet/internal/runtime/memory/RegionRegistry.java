package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.LnetException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Keeps each of a node's regions registered with each of its devices. Its methods block, and are thread-safe. */
final class RegionRegistry {
    private final Set<Region> regions = new LinkedHashSet<>();
    private final List<Registrar> devices = new ArrayList<>();

    /** Pins a region that nobody uses yet for every device, or for none. */
    synchronized void add(Region region) throws LnetException {
        try {
            addInUse(region);
        } catch (LnetException e) {
            remove(region);
            throw e;
        }
    }

    /** Pins a region as far as it can. What succeeds stays, since a device may be using it at once. */
    synchronized void addInUse(Region region) throws LnetException {
        if (!region.retired) {
            regions.add(region);
            for (Registrar device : devices) {
                region.pin(device);
            }
        }
    }

    synchronized void remove(Region region) {
        region.retired = true;
        regions.remove(region);
        devices.forEach(region::unpin);
    }

    synchronized void addDevice(Registrar device) throws LnetException {
        devices.add(device);
        try {
            for (Region region : regions) {
                region.pin(device);
            }
        } catch (LnetException e) {
            removeDevice(device);
            throw e;
        }
    }

    /** Returns whether it had been added. */
    synchronized boolean removeDevice(Registrar device) {
        regions.forEach(region -> region.unpin(device));
        return devices.remove(device);
    }

    synchronized boolean wantsLargeSlabs() {
        return !devices.isEmpty() && devices.stream().allMatch(Registrar::wantsLargeSlabs);
    }

    /** Forgets the regions, once the devices are gone. */
    synchronized void clear() {
        regions.clear();
    }
}
