package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sse.FileAssembler.Stage;
import dev.rivumi.sse.FileStreamException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decodes the stream that Cloudflare Sandbox's {@code readFileStream} returns: a {@code metadata} event, chunks of text
 * or base64, and a {@code complete} event.
 *
 * <p>Content is written as it arrives, so discard the output after a failure. Neither stream is closed.
 */
public final class FileStreamDecoder {
    private static final int LONGEST_JSON_ESCAPE = 6;
    private static final int EVENT_OVERHEAD = 64 << 10;
    private static final long STREAM_OVERHEAD = 256L << 20;
    private static final int STREAM_BYTES_PER_BYTE = 256;
    private static final int SNIFFED_BYTES = 16;
    private static final Pattern SSE_START = Pattern.compile("(\\xEF\\xBB\\xBF)?[\r\n]*(data|event|id|retry)?:");

    private FileStreamDecoder() {}

    /**
     * Reads {@code in} to its end and writes the file to {@code out}.
     *
     * <p>The cap counts decoded bytes. The caps on the framing follow from it, leaving room for the whole file as one
     * fully escaped chunk or as a chunk for each byte, so that they stop only a stream that would never end.
     *
     * @return the file's size in bytes
     * @throws ContentTooLargeException if the file is larger than {@code maxDecodedBytes}
     * @throws FileStreamException if the stream does not deliver a whole file
     * @throws SseException if the framing passes its caps
     */
    public static long decode(InputStream in, OutputStream out, long maxDecodedBytes) throws IOException {
        long content = Math.min(maxDecodedBytes, Long.MAX_VALUE / (2 * STREAM_BYTES_PER_BYTE));
        long escaped = LONGEST_JSON_ESCAPE * content + EVENT_OVERHEAD;
        int eventCap = (int) Math.max(SseOptions.DEFAULT_CAP, Math.min(escaped, SseOptions.LARGEST_CAP));
        SseOptions framing = SseOptions.strict()
                .withMaxLineBytes(eventCap)
                .withMaxEventBytes(eventCap)
                .withMaxStreamBytes(STREAM_OVERHEAD + STREAM_BYTES_PER_BYTE * Math.max(0, content));
        return decode(in, out, maxDecodedBytes, framing);
    }

    /**
     * As {@link #decode(InputStream, OutputStream, long)}, with the caller's caps on the framing. Use it to keep memory
     * small under a large {@code maxDecodedBytes}: Cloudflare's own lines stay under 400 KB.
     *
     * @param framing options that began as {@link SseOptions#strict()}
     */
    public static long decode(InputStream in, OutputStream out, long maxDecodedBytes, SseOptions framing)
            throws IOException {
        if (!framing.isStrict()) {
            throw new IllegalArgumentException("Use SseOptions.strict(): other options would hide damage to the file.");
        }
        CappedOutputStream capped = new CappedOutputStream(out, maxDecodedBytes);
        FileAssembler file = new FileAssembler(capped);
        PushbackInputStream body = new PushbackInputStream(in, SNIFFED_BYTES);
        boolean startsLikeSse = startsLikeSse(body);
        try {
            assemble(SseReader.open(body, framing), file);
        } catch (SseException | FileStreamException e) {
            // SSE may open with a field of any name, so the first bytes only explain a failure; they do not cause one.
            if (!startsLikeSse && file.stage() == Stage.NOTHING) {
                throw new FileStreamException(
                        Kind.NOT_SSE,
                        "The body is not an event stream. It may be an error page, or the file's raw bytes, which"
                                + " need no decoding.");
            }
            throw e;
        }
        return capped.written();
    }

    private static void assemble(SseReader reader, FileAssembler file) throws IOException {
        try {
            for (SseEvent event = reader.next(); event != null; event = reader.next()) {
                file.accept(FileEvent.parse(event.data()));
            }
        } catch (SseException e) {
            throw switch (e.kind()) {
                case INVALID_UTF8 -> FileStreamException.corrupt("it is not valid UTF-8");
                case TRUNCATED ->
                    file.stage() == Stage.COMPLETE
                            ? new FileStreamException(Kind.WRONG_ORDER, "The file stream goes on after \"complete\".")
                            : incomplete();
                default -> e;
            };
        }
        if (file.stage() != Stage.COMPLETE) {
            throw incomplete();
        }
    }

    private static FileStreamException incomplete() {
        return new FileStreamException(
                Kind.INCOMPLETE, "The file stream ended without its \"complete\" event. Read the file again.");
    }

    private static boolean startsLikeSse(PushbackInputStream body) throws IOException {
        byte[] head = body.readNBytes(SNIFFED_BYTES);
        body.unread(head);
        Matcher start = SSE_START.matcher(new String(head, ISO_8859_1));
        return start.lookingAt() || start.hitEnd();
    }
}
