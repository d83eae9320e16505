package dev.rivumi.testkit.conformance;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The conformance suite. Extend it in a test class and implement {@link #openProvider()}; each numbered rule becomes a
 * test. A rule that cannot be tried is skipped with the reason.
 *
 * <p>The sandbox needs a POSIX {@code sh} and basic tools, such as busybox has. Rules share one sandbox where that is
 * sound. They connect only to listeners that they start on loopback. The system property {@code
 * rivumi.conformance.only} picks rules by id or by letter, as in {@code C12,F}.
 */
public abstract class ProviderConformance {
    /** Creates the suite. Nothing is opened before its first rule runs. */
    protected ProviderConformance() {}

    /** Opens a new provider, which the suite closes. Each must see the sandboxes of the others, if it can list. */
    protected abstract SandboxProvider openProvider();

    /** Returns a new builder for every sandbox's spec to start from. Override it to name an image. */
    protected SandboxSpec.Builder spec() {
        return SandboxSpec.builder();
    }

    /**
     * Returns the protections that the backend must declare here, so that losing one fails the suite instead of
     * skipping a rule. Whatever more it declares is tested too. The default is {@link Protection#requiredByDefault()}.
     */
    protected Set<Protection> expectedProtections() {
        return Protection.requiredByDefault();
    }

    /** Returns the factor for every time allowance. At the default of 1, what should be prompt may take 15 seconds. */
    protected double timeScale() {
        return 1;
    }

    /** Returns the reason, if the backend is known not to keep the rule with this id, such as {@code C8}. */
    protected Optional<String> reasonToSkip(String rule) {
        return Optional.empty();
    }

    /** Returns one test for each rule. JUnit calls this, runs them in order and closes the stream. */
    @TestFactory
    public final Stream<DynamicTest> rules() {
        BackendUnderTest backend = new BackendUnderTest(this);
        List<String> only = Stream.of(
                        System.getProperty("rivumi.conformance.only", "").split(",", -1))
                .map(String::strip)
                .filter(id -> !id.isEmpty())
                .toList();
        return Rule.all().stream()
                .filter(rule -> only.isEmpty()
                        || only.contains(rule.id())
                        || only.contains(rule.id().substring(0, 1)))
                .map(rule -> DynamicTest.dynamicTest(rule.toString(), () -> backend.test(rule)))
                .onClose(backend::close);
    }
}
