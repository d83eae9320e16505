package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;

@Tag("docker")
class DockerConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return TestEngine.provider();
    }

    @Override
    protected SandboxSpec.Builder spec() {
        return SandboxSpec.builder().image(TestEngine.image());
    }

    @Override
    protected Set<Protection> expectedProtections() {
        Set<Protection> expected = EnumSet.allOf(Protection.class);
        if (TestEngine.kind().equals("gvisor")) {
            expected.remove(Protection.LANDLOCK);
        }
        return expected;
    }

    @Override
    protected double timeScale() {
        return 2;
    }
}
