package dev.rivumi.runtime.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.runtime.PythonResult;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The interpreter's answer to a cell. It applies the caps itself, and is held to them here. */
record CellReply(Optional<String> value, Optional<String> error, List<PythonResult.Image> images) {
    static final int MAX_CHARACTERS = 64 << 10;
    static final int MAX_IMAGES = 8;
    static final int MAX_IMAGE_BYTES = 8 << 20;

    /** Room for the images and both texts, in base64. */
    static final int MAX_BYTES = 12 << 20;

    /** Reads the value, the error and the images, each in base64, between commas. Returns nothing for anything else. */
    static Optional<CellReply> parse(String line) {
        String[] fields = line.split(",", 2 + MAX_IMAGES);
        if (fields.length < 2) {
            return Optional.empty();
        }
        try {
            List<PythonResult.Image> images = new ArrayList<>();
            long imageBytes = 0;
            for (int i = 2; i < fields.length; i++) {
                images.add(new PythonResult.Image(fields[i]));
                imageBytes += images.get(i - 2).bytes().length;
            }
            return imageBytes > MAX_IMAGE_BYTES
                    ? Optional.empty()
                    : Optional.of(new CellReply(text(fields[0]), text(fields[1]), images));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    PythonResult toResult(String text, boolean timedOut) {
        return new PythonResult(text, value, error, images, timedOut, false);
    }

    private static Optional<String> text(String field) {
        String text = new String(Base64.getDecoder().decode(field), UTF_8);
        if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
            throw new IllegalArgumentException("The text is too long.");
        }
        return text.isEmpty() ? Optional.empty() : Optional.of(text);
    }
}
