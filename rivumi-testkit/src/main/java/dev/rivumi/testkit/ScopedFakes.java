package dev.rivumi.testkit;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** The fakes of one test or test class. JUnit closes them when that ends, and reports what this throws. */
@SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
final class ScopedFakes implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    private static final Map<Class<?>, Function<ManualClock, AutoCloseable>> MAKERS = Map.of(
            FakeRuns.class, FakeRuns::new,
            FakeProvider.class, FakeProvider::new,
            ScriptedModel.class, clock -> ScriptedModel.start());

    private final @Nullable ScopedFakes shared;
    private final Map<Class<?>, Object> byType = new HashMap<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    /** @param shared those of the class around, which are used where they exist */
    ScopedFakes(@Nullable ScopedFakes shared) {
        this.shared = shared;
    }

    static boolean has(Class<?> type) {
        return type == ManualClock.class || MAKERS.containsKey(type);
    }

    synchronized Object get(Class<?> type) {
        Object fake = find(type);
        if (fake == null) {
            fake = type == ManualClock.class ? ManualClock.create() : make(type);
            byType.put(type, fake);
        }
        return fake;
    }

    @Override
    public synchronized void close() {
        var closings = open.stream().<Executable>map(fake -> fake::close).toList();
        open.clear();
        assertAll(closings);
    }

    private synchronized @Nullable Object find(Class<?> type) {
        Object own = byType.get(type);
        return own == null && shared != null ? shared.find(type) : own;
    }

    private AutoCloseable make(Class<?> type) {
        AutoCloseable fake = Objects.requireNonNull(MAKERS.get(type)).apply((ManualClock) get(ManualClock.class));
        open.push(fake);
        return fake;
    }
}
