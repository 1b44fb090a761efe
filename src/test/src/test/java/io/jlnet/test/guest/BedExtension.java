package io.jlnet.test.guest;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Hands tests the one {@link Bed}, and puts it back in order after each. */
public final class BedExtension implements ParameterResolver, AfterEachCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Bed.class;
    }

    @Override
    public Bed resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Bed.class, type -> new Bed(), Bed.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Bed bed = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).get(Bed.class, Bed.class);
        if (bed != null) {
            boolean failed = context.getExecutionException().isPresent();
            bed.both(guest -> guest.reset(failed));
        }
    }
}
