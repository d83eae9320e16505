package dev.rivumi.bench.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.bench.Jmh;
import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import dev.rivumi.sse.SseReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.function.Consumer;
import okhttp3.sse.internal.ServerSentEventReader;
import okio.Okio;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.RunnerException;

/** Both decoders read the same 4 MB from an input stream, and make a string of every event. Ours is strict and capped. */
@State(Scope.Benchmark)
public class SseBenchmark {
    private static final int STREAM_BYTES = 4_096_000;

    @Param({"200", "64000"})
    public int eventBytes;

    private byte[] stream = {};

    public static void main(String[] args) throws RunnerException {
        Jmh results = Jmh.run(SseBenchmark.class);
        report(results, "SSE decoding, 200-byte events", 200, Target.atLeast(1.5));
        report(results, "SSE decoding, 64 KB events", 64_000, Target.atLeast(1.1));
    }

    private static void report(Jmh results, String subject, int eventBytes, Target target) {
        double megabytes = STREAM_BYTES / 1e6;
        double ours = results.perSecond("rivumi " + eventBytes) * megabytes;
        double theirs = results.perSecond("okhttp " + eventBytes) * megabytes;
        Report.rate(subject, ours, "okhttp-sse", theirs, "MB/s", target);
    }

    /** Builds the stream, and checks that both decoders find all of it. */
    @Setup
    public void prepare() throws IOException {
        String head =
                "{\"id\":\"chatcmpl-1\",\"object\":\"chat.completion.chunk\",\"choices\":[{\"delta\":{\"content\":\"";
        String tail = "\"}}]}";
        int room = eventBytes - "data: \n\n".length() - head.length() - tail.length();
        String data = head + "some words, ".repeat(room).substring(0, room) + tail;
        int events = STREAM_BYTES / eventBytes;
        stream = ("data: " + data + "\n\n").repeat(events).getBytes(UTF_8);

        int[] found = {0};
        Consumer<String> count = decoded -> found[0] += decoded.equals(data) ? 1 : 0;
        readWithRivumi(count);
        readWithOkHttp(count);
        if (found[0] != 2 * events || stream.length != STREAM_BYTES) {
            throw new IllegalStateException("The decoders did not both find every event.");
        }
    }

    @Benchmark
    public void rivumi(Blackhole sink) throws IOException {
        readWithRivumi(sink::consume);
    }

    @Benchmark
    public void okhttp(Blackhole sink) throws IOException {
        readWithOkHttp(sink::consume);
    }

    private void readWithRivumi(Consumer<String> sink) throws IOException {
        try (SseReader reader = SseReader.open(new ByteArrayInputStream(stream), SseOptions.strict())) {
            for (SseEvent event = reader.next(); event != null; event = reader.next()) {
                sink.accept(event.data());
            }
        }
    }

    /** Calls okhttp-sse's reader directly, so that no HTTP work counts against it. */
    private void readWithOkHttp(Consumer<String> sink) throws IOException {
        ServerSentEventReader reader = new ServerSentEventReader(
                Okio.buffer(Okio.source(new ByteArrayInputStream(stream))), new ServerSentEventReader.Callback() {
                    @Override
                    public void onEvent(@Nullable String id, @Nullable String type, String data) {
                        sink.accept(data);
                    }

                    @Override
                    public void onRetryChange(long millis) {}
                });
        // Counted, because that reader can go on for ever at the end of some streams.
        for (int left = STREAM_BYTES / eventBytes; left > 0; left--) {
            reader.processNextEvent();
        }
    }
}
