package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("cloudflare")
class ConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return StandIn.provider("plain");
    }

    @Override
    protected Set<Protection> expectedProtections() {
        Set<Protection> expected = EnumSet.of(Protection.SECCOMP, Protection.PROCESS_LIMIT);
        expected.addAll(Protection.requiredByDefault());
        return expected;
    }

    @Override
    protected double timeScale() {
        return 3;
    }
}
