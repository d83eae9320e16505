/** The {@code local} sandbox backend: bubblewrap on this Linux host. It exports nothing; load it by name. */
module dev.rivumi.sandbox.local {
    requires static org.jspecify;
    requires dev.rivumi.sandbox.guest;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            dev.rivumi.sandbox.local.LocalProviderFactory;
}
