package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;

class LocalConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return LocalSandboxes.provider();
    }

    /** CI as root, and a user with a delegated cgroup, must have everything, so that no test of a limit is skipped. */
    @Override
    protected Set<Protection> expectedProtections() {
        return (LocalSandboxes.ROOT && "true".equals(System.getenv("CI")))
                        || Boolean.getBoolean("rivumi.test.allProtections")
                ? EnumSet.allOf(Protection.class)
                : EnumSet.complementOf(EnumSet.of(Protection.LANDLOCK, Protection.MEMORY_LIMIT, Protection.CPU_LIMIT));
    }
}
