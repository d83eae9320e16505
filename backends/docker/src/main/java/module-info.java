/** The {@code docker} sandbox backend: containers, through the Engine API. It exports nothing; load it by name. */
module dev.rivumi.sandbox.docker {
    requires static org.jspecify;
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.sandbox.guest;
    requires jtar;
    requires okhttp3;
    requires okio;
    requires org.bouncycastle.provider;
    requires org.slf4j;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            dev.rivumi.sandbox.docker.DockerProviderFactory;
}
