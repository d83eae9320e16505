/** The {@code kubernetes} sandbox backend: one pod for each sandbox. Load it by name, unless you need the pod hook. */
module dev.rivumi.sandbox.kubernetes {
    requires static org.jspecify;
    requires transitive dev.rivumi.sandbox;
    requires transitive kubernetes.model.core;
    requires dev.rivumi.sandbox.guest;
    requires io.fabric8.kubernetes.client.okhttp;
    requires kubernetes.client.api;
    requires kubernetes.model.common;
    requires kubernetes.model.networking;

    // The client's jars are automatic modules, which cannot say that they need these.
    requires com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.dataformat.yaml;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires okhttp3;
    requires okhttp3.logging;
    requires okio;
    requires org.slf4j;
    requires org.snakeyaml.engine;

    exports dev.rivumi.sandbox.kubernetes;

    provides dev.rivumi.sandbox.SandboxProviderFactory with
            dev.rivumi.sandbox.kubernetes.KubernetesProviderFactory;
}
