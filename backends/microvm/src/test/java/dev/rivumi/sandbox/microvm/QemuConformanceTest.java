package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxProvider;

class QemuConformanceTest extends VmConformance {
    @Override
    protected SandboxProvider openProvider() {
        return Machines.provider("qemu");
    }
}
