package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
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
            expected.removeAll(Set.of(Protection.LANDLOCK, Protection.PROCESS_LIMIT));
        }
        return expected;
    }

    @Override
    protected Optional<String> reasonToSkip(String rule) {
        Map<String, String> underGvisor = Map.of(
                "F12", "ls fails on any file under Debian 12's gVisor, with or without Rivumi",
                "L4", "gVisor counts the time for which the host throttles it as time used");
        return Optional.ofNullable(TestEngine.kind().equals("gvisor") ? underGvisor.get(rule) : null);
    }

    @Override
    protected double timeScale() {
        return 2;
    }
}
