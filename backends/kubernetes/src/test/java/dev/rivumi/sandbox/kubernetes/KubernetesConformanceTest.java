package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("kubernetes")
class KubernetesConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return TestCluster.provider("loopback");
    }

    @Override
    protected Set<Protection> expectedProtections() {
        return EnumSet.complementOf(EnumSet.of(Protection.PROCESS_LIMIT));
    }

    @Override
    protected double timeScale() {
        return 4;
    }
}
