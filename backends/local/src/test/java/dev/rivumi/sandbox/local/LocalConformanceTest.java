package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;

class LocalConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return Local.provider();
    }

    /** CI as root must have everything, so that no test of a limit is skipped there. */
    @Override
    protected Set<Protection> expectedProtections() {
        return Local.ROOT && "true".equals(System.getenv("CI"))
                ? EnumSet.allOf(Protection.class)
                : EnumSet.complementOf(EnumSet.of(Protection.LANDLOCK, Protection.MEMORY_LIMIT, Protection.CPU_LIMIT));
    }
}
