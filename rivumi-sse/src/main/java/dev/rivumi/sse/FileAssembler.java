package dev.rivumi.sse;

import static dev.rivumi.sse.FileStreamException.corrupt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sse.FileStreamException.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;

/** Writes the file that a sequence of events describes, checking their order and their counts. */
final class FileAssembler {
    /** The latest step that the stream has reached. */
    enum Stage {
        NOTHING,
        METADATA,
        COMPLETE
    }

    private final CappedOutputStream out;
    private Stage stage = Stage.NOTHING;
    private boolean base64;
    private long size;

    FileAssembler(CappedOutputStream out) {
        this.out = out;
    }

    Stage stage() {
        return stage;
    }

    void accept(FileEvent event) throws IOException {
        switch (event.text("type")) {
            case "metadata" -> begin(event);
            case "chunk" -> write(event);
            case "complete" -> complete(event);
            case "error" -> throw reported(event);
            default -> {
                // A newer sender may add types. If one carried content, the size will disagree.
            }
        }
    }

    private static FileStreamException reported(FileEvent error) {
        return new FileStreamException(
                Kind.ERROR_EVENT,
                "The sender of the file stream reported an error: "
                        + Utf8.printable(error.textOr("error", "it gave no reason")));
    }

    private void begin(FileEvent metadata) throws IOException {
        expect(Stage.NOTHING, "metadata");
        String encoding = metadata.has("encoding") ? metadata.text("encoding") : "utf-8";
        base64 = encoding.equals("base64");
        if (!base64 && !encoding.equals("utf-8")) {
            throw corrupt("its encoding is neither utf-8 nor base64");
        }
        if (metadata.has("isBinary") && metadata.isTrue("isBinary") != base64) {
            throw corrupt("\"isBinary\" and \"encoding\" disagree");
        }
        size = metadata.count("size");
        out.checkRoomFor(size);
        stage = Stage.METADATA;
    }

    private void write(FileEvent chunk) throws IOException {
        expect(Stage.METADATA, "chunk");
        ByteBuffer bytes = decode(chunk.text("data"));
        out.write(bytes.array(), bytes.arrayOffset(), bytes.remaining());
    }

    private ByteBuffer decode(String data) throws FileStreamException {
        try {
            return base64
                    ? ByteBuffer.wrap(Base64.getDecoder().decode(data))
                    : UTF_8.newEncoder().encode(CharBuffer.wrap(data));
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw corrupt("the chunk at byte " + out.written() + " is not valid " + (base64 ? "base64" : "Unicode"));
        }
    }

    private void complete(FileEvent complete) throws FileStreamException {
        expect(Stage.METADATA, "complete");
        checkCount("size", size);
        if (complete.has("bytesRead")) {
            checkCount("bytesRead", complete.count("bytesRead"));
        }
        stage = Stage.COMPLETE;
    }

    private void checkCount(String field, long count) throws FileStreamException {
        if (count != out.written()) {
            throw new FileStreamException(
                    Kind.SIZE_MISMATCH,
                    "The file stream's " + field + " is " + count + " bytes, but " + out.written()
                            + " were decoded. A chunk was lost, or the file changed while it was read."
                            + (base64
                                    ? ""
                                    : " Or it has a byte order mark or is not UTF-8, which a text stream cannot"
                                            + " carry: send it as base64."));
        }
    }

    private void expect(Stage expected, String type) throws FileStreamException {
        if (stage != expected) {
            String place = switch (stage) {
                case NOTHING -> "before \"metadata\"";
                case METADATA -> "twice";
                case COMPLETE -> "after \"complete\"";
            };
            throw new FileStreamException(
                    Kind.WRONG_ORDER, "The file stream is out of order: \"" + type + "\" came " + place + ".");
        }
    }
}
