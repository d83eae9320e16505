package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Spool;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Optional;
import java.util.function.Function;

/**
 * Streams the strings of one body that hold a file's content into a {@link Spool}. Each method returns nothing for
 * content that is too large, and throws {@link java.nio.charset.CharacterCodingException} for a broken string.
 */
final class ContentReader implements AutoCloseable {
    private final JsonCursor json;
    private final HeapMeter heap;
    private final Spool spool = new Spool();

    ContentReader(JsonCursor json, HeapMeter heap) {
        this.json = json;
        this.heap = heap;
    }

    Optional<Content> text(int maxBytes) throws IOException {
        return read(maxBytes, out -> new OutputStreamWriter(out, UTF_8.newEncoder()));
    }

    Optional<Content> base64(int maxBytes) throws IOException {
        return read(maxBytes, Base64Decoder::new);
    }

    @Override
    public void close() {
        spool.close();
    }

    private Optional<Content> read(int maxBytes, Function<OutputStream, Writer> decoding) throws IOException {
        Content content = spool.write(out -> {
            Counter counter = new Counter(out);
            Writer decoder = decoding.apply(counter);
            json.streamString(decoder, () -> counter.bytes <= maxBytes);
            if (counter.bytes <= maxBytes) {
                decoder.close();
            }
        });
        heap.addSpooled(content.size());
        return content.size() <= maxBytes ? Optional.of(content) : Optional.empty();
    }

    private static final class Counter extends FilterOutputStream {
        private long bytes;

        Counter(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] written, int offset, int length) throws IOException {
            bytes += length;
            out.write(written, offset, length);
        }
    }
}
