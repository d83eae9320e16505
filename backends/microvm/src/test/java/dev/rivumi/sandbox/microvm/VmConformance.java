package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

@Tag("microvm")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
abstract class VmConformance extends ProviderConformance {
    @Override
    protected SandboxSpec.Builder spec() {
        return Machines.small();
    }

    @Override
    protected Set<Protection> expectedProtections() {
        return EnumSet.allOf(Protection.class);
    }

    @Override
    protected double timeScale() {
        return 8;
    }
}
