/** Two third-party backends. It exports nothing: users load them by name. */
module com.example.backends {
    requires static org.jspecify;
    requires dev.rivumi.sandbox;
    requires dev.rivumi.sandbox.guest;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            com.example.box.BoxBackend,
            com.example.jail.JailFactory;
}
