package dev.rivumi.testkit.conformance;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** The backend under test: its provider, the sandbox that rules share, and the time allowances. */
final class BackendUnderTest {
    private static final Duration MAX_WAIT = Duration.ofSeconds(15);
    private static final int WAITS_PER_RULE = 8;

    final ProviderConformance suite;
    private @Nullable SandboxProvider provider;
    private @Nullable Probe probe;
    private @Nullable Sandbox shared;

    BackendUnderTest(ProviderConformance suite) {
        if (!(suite.timeScale() > 0)) {
            throw new IllegalArgumentException("The time scale must be positive, not " + suite.timeScale() + ".");
        }
        this.suite = suite;
    }

    /** Synchronized because JUnit can be told to run tests in parallel, and some rules kill all that is running. */
    synchronized void test(Rule rule) {
        try {
            suite.reasonToSkip(rule.id()).ifPresent(reason -> abort(reason));
            BackgroundCall.start("the rule", () -> {
                        probe();
                        try (RuleTrial trial = new RuleTrial(this, rule.id())) {
                            rule.check().run(trial);
                        }
                        return true;
                    })
                    .await(forever().dividedBy(2));
        } catch (TestAbortedException e) {
            throw new TestAbortedException(
                    rule.id() + " is skipped: " + String.valueOf(e.getMessage()).replace("Assumption failed: ", ""), e);
        } catch (RuntimeException | AssertionError e) {
            // What a broken rule left in it must not fail the next. Closing the provider destroys it.
            shared = null;
            throw new AssertionError("Rule " + rule + " is broken: " + e.getMessage(), e);
        }
    }

    SandboxProvider provider() {
        if (provider == null) {
            provider = suite.openProvider();
        }
        return provider;
    }

    Probe probe() {
        if (probe == null) {
            probe = provider().probe();
        }
        assertTrue(probe.isUsable(), "the backend is " + probe);
        return probe;
    }

    Sandbox shared() {
        if (shared == null) {
            shared = provider().create(spec().build());
        }
        return shared;
    }

    /** Returns the author's spec, made to require only what the backend declares. */
    SandboxSpec.Builder spec() {
        SandboxSpec.Builder spec = suite.spec();
        Set<Protection> declared = probe().protections();
        Stream.of(Protection.values()).filter(each -> !declared.contains(each)).forEach(spec::allowWithout);
        return spec;
    }

    Duration scaled(Duration duration) {
        return Duration.ofMillis((long) Math.ceil(duration.toMillis() * suite.timeScale()));
    }

    /** How long something may take that should be prompt. */
    Duration maxWait() {
        return scaled(MAX_WAIT);
    }

    /** Longer than any rule may take, and yet an end for a process that a broken backend leaves behind. */
    Duration forever() {
        return maxWait().multipliedBy(2L * WAITS_PER_RULE);
    }

    Duration timeToDestroy() {
        return provider().destroyTimeout().plus(maxWait().dividedBy(3));
    }

    synchronized void close() {
        SandboxProvider opened = provider;
        if (opened != null) {
            BackgroundCall.within(timeToDestroy().plus(maxWait()), "closing the provider", () -> {
                try (opened) {
                    Optional.ofNullable(shared).ifPresent(Sandbox::close);
                }
            });
        }
    }
}
