package dev.rivumi.testkit;

import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;
import org.junit.jupiter.api.extension.TestInstancePreDestroyCallback;

/**
 * Gives tests, their constructors and their set-up methods parameters of the types {@link FakeRuns}, {@link
 * FakeProvider}, {@link ScriptedModel} and {@link ManualClock}. Register it with {@code
 * @ExtendWith(RivumiExtension.class)}. It needs no sandbox and works on any operating system.
 *
 * <p>Each test gets one of each, and the fakes take their time from that clock. They are closed after the test, which
 * then fails if it left a sandbox alive. What a {@code @BeforeAll} method asks for is shared by its class.
 */
public final class RivumiExtension
        implements ParameterResolver,
                BeforeAllCallback,
                BeforeEachCallback,
                TestInstancePreConstructCallback,
                TestInstancePreDestroyCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(RivumiExtension.class);

    /** Creates the extension, as JUnit does. */
    public RivumiExtension() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return ScopedFakes.has(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        // Before 5.12, JUnit does not tell a constructor which test it is for. Its fakes wait for the thread's next
        // one.
        ScopedFakes fakes = parameter.getDeclaringExecutable() instanceof Constructor
                ? fakes(context.getRoot(), Thread.currentThread(), context)
                : fakes(context, context.getUniqueId(), context);
        return fakes.get(parameter.getParameter().getType());
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        beforeEach(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        takeWaiting(context).ifPresent(fakes -> context.getStore(NAMESPACE).put(context.getUniqueId(), fakes));
    }

    @Override
    public void preConstructTestInstance(TestInstanceFactoryContext instance, ExtensionContext context) {
        if (instance.getOuterInstance().isEmpty()) {
            preDestroyTestInstance(context);
        }
    }

    /** Closes what a constructor was given for a test that never began. */
    @Override
    public void preDestroyTestInstance(ExtensionContext context) {
        takeWaiting(context).ifPresent(ScopedFakes::close);
    }

    private static Optional<ScopedFakes> takeWaiting(ExtensionContext context) {
        return Optional.ofNullable(
                context.getRoot().getStore(NAMESPACE).remove(Thread.currentThread(), ScopedFakes.class));
    }

    /** Returns the fakes that the holder keeps under a key, and makes them for the user if there are none. */
    private static synchronized ScopedFakes fakes(ExtensionContext holder, Object key, ExtensionContext user) {
        ExtensionContext.Store store = holder.getStore(NAMESPACE);
        ScopedFakes fakes = store.get(key, ScopedFakes.class);
        if (fakes == null) {
            fakes = new ScopedFakes(nearest(user).orElse(null));
            store.put(key, fakes);
        }
        return fakes;
    }

    private static Optional<ScopedFakes> nearest(ExtensionContext context) {
        return Optional.ofNullable(context.getStore(NAMESPACE).get(context.getUniqueId(), ScopedFakes.class))
                .or(() -> context.getParent().flatMap(RivumiExtension::nearest));
    }
}
