package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxProvider;

class FirecrackerConformanceTest extends VmConformance {
    @Override
    protected SandboxProvider openProvider() {
        return Machines.provider("firecracker");
    }
}
