package com.example.box;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.conformance.ProviderConformance;

// snippet conformance
class BoxConformanceTest extends ProviderConformance {
    @Override
    protected SandboxProvider openProvider() {
        return SandboxProviders.load("box");
    }
}
// end snippet
