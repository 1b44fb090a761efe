package io.jlnet.test.guest;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/** Hands tests the one {@link Bed}, puts it back in order after each, and fails one that harmed a kernel. */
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
            bed.reset(context.getExecutionException()
                    .filter(cause -> !(cause instanceof TestAbortedException))
                    .isPresent());
        }
    }
}
