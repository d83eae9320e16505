package com.example.jail;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.conformance.ProviderConformance;

class JailConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return SandboxProviders.load("jail");
    }
}
