/** The model proxy and egress proxy that a sandbox talks to. */
module dev.rivumi.gateway {
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.core;
    requires dev.rivumi.jetty;
    requires dev.rivumi.sse;
    requires jdk.net;
    requires org.slf4j;
    requires transitive dev.rivumi.token;
    requires transitive okhttp3;
    requires static org.jspecify;

    exports dev.rivumi.gateway;
}
