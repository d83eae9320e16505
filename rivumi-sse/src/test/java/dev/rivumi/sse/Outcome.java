package dev.rivumi.sse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.IntSupplier;

/** All that a decoder makes of a stream. The failure is null if there was none. */
record Outcome(List<SseEvent> events, String lastEventId, Optional<Duration> retry, SseException.Kind failure) {
    static final IntSupplier WHOLE = () -> Integer.MAX_VALUE;

    static Outcome read(byte[] stream, SseOptions options, IntSupplier readSizes) {
        return read(inPieces(stream, readSizes), options);
    }

    static Outcome read(InputStream in, SseOptions options) {
        List<SseEvent> events = new ArrayList<>();
        SseReader reader = SseReader.open(in, options);
        SseException.Kind failure = null;
        try (reader) {
            for (SseEvent event = reader.next(); event != null; event = reader.next()) {
                events.add(event);
            }
        } catch (SseException e) {
            failure = e.kind();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Outcome(events, reader.lastEventId(), reader.retry(), failure);
    }

    static Outcome feed(byte[] stream, SseOptions options, IntSupplier chunkSizes) {
        List<SseEvent> events = new ArrayList<>();
        SseDecoder decoder = SseDecoder.create(options, events::add);
        SseException.Kind failure = null;
        try {
            for (int at = 0; at < stream.length; ) {
                int size = Math.min(chunkSizes.getAsInt(), stream.length - at);
                decoder.feed(ByteBuffer.wrap(stream, at, size).asReadOnlyBuffer());
                at += size;
            }
            decoder.finish();
        } catch (SseException e) {
            failure = e.kind();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Outcome(events, decoder.lastEventId(), decoder.retry(), failure);
    }

    /** Asks for one event at a time. A flow tells neither the last id nor the delay. */
    static Outcome subscribe(byte[] stream, SseOptions options, IntSupplier chunkSizes) {
        Recorder recorder;
        try (var body = new SubmissionPublisher<List<ByteBuffer>>(Runnable::run, stream.length + 1)) {
            recorder = Recorder.of(SseFlow.decode(body, options));
            for (int at = 0, size; at < stream.length; at += size) {
                size = Math.min(chunkSizes.getAsInt(), stream.length - at);
                body.submit(List.of(ByteBuffer.allocate(0), ByteBuffer.wrap(stream, at, size)));
            }
        }
        for (int requested = 0; !recorder.end.isDone(); requested++) {
            if (recorder.events.size() != requested) {
                throw new AssertionError(requested + " events were requested, and these came: " + recorder.events);
            }
            recorder.request(1);
        }
        SseException.Kind failure = recorder.end
                .handle((none, e) -> e == null ? null : ((SseException) e).kind())
                .join();
        return new Outcome(recorder.events, "", Optional.empty(), failure);
    }

    static InputStream inPieces(byte[] stream, IntSupplier readSizes) {
        return new ByteArrayInputStream(stream) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, readSizes.getAsInt()));
            }
        };
    }

    List<String> data() {
        return events.stream().map(SseEvent::data).toList();
    }
}
