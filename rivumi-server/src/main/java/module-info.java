/** The HTTP API and its Java client. */
module dev.rivumi.server {
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.sse;
    requires okhttp3.sse;
    requires org.eclipse.jetty.server;
    requires org.slf4j;
    requires transitive dev.rivumi.core;
    requires transitive okhttp3;
    requires static org.jspecify;

    exports dev.rivumi.client;
    exports dev.rivumi.server;
}
