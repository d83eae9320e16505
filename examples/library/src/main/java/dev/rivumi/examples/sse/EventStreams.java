package dev.rivumi.examples.sse;

import dev.rivumi.sse.BoundedEventSources;
import dev.rivumi.sse.SseBodyHandlers;
import dev.rivumi.sse.SseDecoder;
import dev.rivumi.sse.SseEncoder;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import dev.rivumi.sse.SseReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;

/** Four ways to receive server-sent events. */
public final class EventStreams {
    private EventStreams() {}

    /** Pulls events from a blocking stream. */
    public static void read(InputStream body, Consumer<String> lines) throws IOException {
        // snippet read
        try (SseReader reader = SseReader.open(body, SseOptions.strict())) {
            for (SseEvent event = reader.next(); event != null; event = reader.next()) {
                lines.accept(event.type() + ": " + event.data());
            }
        }
        // end snippet
    }

    /** Passes on whole events, and only those, as their bytes arrive. */
    public static void relay(Iterable<ByteBuffer> chunks, OutputStream client) throws IOException {
        // snippet relay
        SseOptions options = SseOptions.strict().withMaxStreamBytes(50_000_000);
        SseDecoder decoder = SseDecoder.create(options, event -> {
            client.write(SseEncoder.event(event.type(), event.data()));
            client.flush();
        });
        for (ByteBuffer chunk : chunks) {
            decoder.feed(chunk);
        }
        decoder.finish();
        // end snippet
    }

    /** Gives a subscriber the events that it asks for, from the JDK's own client. */
    public static void subscribe(HttpClient client, HttpRequest request, Flow.Subscriber<SseEvent> subscriber)
            throws IOException, InterruptedException {
        // snippet flow
        HttpResponse<Flow.Publisher<SseEvent>> response =
                client.send(request, SseBodyHandlers.ofPublisher(SseOptions.strict()));
        response.body().subscribe(subscriber);
        // end snippet
    }

    /** Gives an OkHttp application the caps. */
    public static EventSource subscribe(OkHttpClient client, Request request, EventSourceListener listener) {
        // snippet okhttp
        EventSource.Factory factory = BoundedEventSources.createFactory(client); // was EventSources.createFactory
        // end snippet
        return factory.newEventSource(request, listener);
    }
}
