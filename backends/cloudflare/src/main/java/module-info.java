/** The {@code cloudflare} sandbox backend: containers behind Rivumi's Worker. It exports nothing; load it by name. */
module dev.rivumi.sandbox.cloudflare {
    requires static org.jspecify;
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.sandbox.guest;
    requires okhttp3;
    requires org.slf4j;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            dev.rivumi.sandbox.cloudflare.CloudflareProviderFactory;
}
