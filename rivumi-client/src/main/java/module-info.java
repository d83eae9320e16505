/** The Java client of the HTTP API. */
module dev.rivumi.client {
    requires com.fasterxml.jackson.databind;
    requires dev.rivumi.sse;
    requires okhttp3.sse;
    requires org.slf4j;
    requires transitive dev.rivumi.core;
    requires transitive okhttp3;
    requires static org.jspecify;

    exports dev.rivumi.client;
}
