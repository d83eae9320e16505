/** Bounded decoders for server-sent events and file streams. Only their adapters need the HTTP clients. */
module dev.rivumi.sse {
    requires com.fasterxml.jackson.core;
    requires static java.net.http;
    requires static okhttp3;
    requires static okhttp3.sse;
    requires static okio;
    requires static org.jspecify;

    exports dev.rivumi.sse;
}
