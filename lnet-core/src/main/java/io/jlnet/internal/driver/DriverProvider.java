package io.jlnet.internal.driver;

import io.jlnet.lnet.LnetException;

/** Found by {@link java.util.ServiceLoader}. Making one must load no native code. */
public interface DriverProvider {
    /** Returns the {@link Net#type} that this drives. */
    int netType();

    /** Makes the driver, when a node gets its first net of this type. Off the loop; may block. */
    Driver create(DriverContext context) throws LnetException;
}
