/** Bounded decoders for server-sent events and file streams. Only the OkHttp adapter needs OkHttp. */
module dev.rivumi.sse {
    requires com.fasterxml.jackson.core;
    requires static okhttp3;
    requires static okhttp3.sse;
    requires static org.jspecify;

    exports dev.rivumi.sse;
}
