/** The HTTP API. It brings the Java client. */
module dev.rivumi.server {
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.jetty;
    requires dev.rivumi.sse;
    requires org.slf4j;
    requires transitive dev.rivumi.client;
    requires transitive dev.rivumi.core;
    requires static org.jspecify;

    exports dev.rivumi.server;
}
