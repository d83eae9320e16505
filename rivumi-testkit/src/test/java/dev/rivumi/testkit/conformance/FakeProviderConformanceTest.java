package dev.rivumi.testkit.conformance;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.util.Optional;

/** The fake keeps every rule that needs neither a real shell nor a second provider. */
class FakeProviderConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return new FakeProvider();
    }

    @Override
    protected Optional<String> reasonToSkip(String rule) {
        return rule.matches("P[1-4]|F[1-8]|F1[3-7]|N1|W1|D[124]")
                ? Optional.empty()
                : Optional.of("the fake has no shell");
    }
}
