/** A third-party backend. It exports nothing: users load it by name. */
module com.example.jail {
    requires static org.jspecify;
    requires dev.rivumi.sandbox;
    requires dev.rivumi.sandbox.guest;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            com.example.jail.JailFactory;
}
