package dev.rivumi.testkit;

import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests, their constructors and their set-up methods parameters of the types {@link FakeRuns}, {@link
 * FakeProvider}, {@link ScriptedModel} and {@link ManualClock}. Register it with {@code
 * @ExtendWith(RivumiExtension.class)}. It needs no sandbox and works on any operating system.
 *
 * <p>Each test gets one of each, and the fakes take their time from that clock. They are closed after the test, which
 * then fails if it left a sandbox alive. What a {@code @BeforeAll} method asks for is shared by its class.
 */
public final class RivumiExtension implements ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(RivumiExtension.class);
    private static final Map<Class<?>, Function<ManualClock, Object>> FAKES = Map.of(
            ManualClock.class,
            clock -> clock,
            FakeRuns.class,
            FakeRuns::new,
            FakeProvider.class,
            FakeProvider::new,
            ScriptedModel.class,
            clock -> ScriptedModel.start());

    /** Creates the extension, as JUnit does. */
    public RivumiExtension() {}

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext rootContext) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return FAKES.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        // JUnit closes what is in the store when its context ends, and reports what that throws.
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        ManualClock clock = store.computeIfAbsent(ManualClock.class, type -> ManualClock.create(), ManualClock.class);
        return store.computeIfAbsent(
                parameter.getParameter().getType(),
                type -> Objects.requireNonNull(FAKES.get(type)).apply(clock));
    }
}
