/** The {@code firecracker} and {@code qemu} sandbox backends. It exports nothing; load them by name. */
module dev.rivumi.sandbox.microvm {
    requires static org.jspecify;
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.sandbox.guest;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            dev.rivumi.sandbox.microvm.FirecrackerProviderFactory,
            dev.rivumi.sandbox.microvm.QemuProviderFactory;
}
