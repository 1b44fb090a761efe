package io.jlnet.test.kernel;

import io.jlnet.test.guest.BedExtension;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.ExtendWith;

/** Marks tests that run kernel LNet in a guest of the {@link Bed}. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("kernel")
@Timeout(600)
@EnabledIfEnvironmentVariable(
        named = KernelLnet.VARIABLE,
        matches = ".+",
        disabledReason = KernelLnet.VARIABLE + " does not name a folder of kernel LNet builds")
@ExtendWith(BedExtension.class)
@interface KernelTier {}
