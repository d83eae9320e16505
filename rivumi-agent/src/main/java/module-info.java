/** The bundled agent, and presets for command-line agents. */
module dev.rivumi.agent {
    requires static org.jspecify;
    requires transitive dev.rivumi.runtime;
    requires com.fasterxml.jackson.core;
    requires dev.rivumi.sse;

    exports dev.rivumi.agent;
}
