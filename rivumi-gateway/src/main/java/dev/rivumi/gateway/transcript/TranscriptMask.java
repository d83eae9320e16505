package dev.rivumi.gateway.transcript;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.secrets.KeyShapes;
import dev.rivumi.gateway.secrets.SubstringMask;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Overwrites the providers' keys and the run's token in the bodies of a call. A key counts only whole: those bodies hold no
 * part of one that the agent lacks, and a caller who reads the transcript could spell it out from the guesses that it masks.
 */
final class TranscriptMask {
    /** The agent knows its token, so it learns nothing from these. */
    private static final int SHORTEST_PART_OF_TOKEN = 8;

    /** The fields in which the three APIs stream a text, a few characters in each event. */
    private static final List<Pattern> STREAMED_TEXTS = List.of(
                    "content", "text", "delta", "arguments", "partial_json", "thinking", "reasoning\\w*", "refusal")
            .stream()
            .map(name -> Pattern.compile("\"" + name + "\"\\s*+:\\s*+\"((?:[^\"\\\\]++|\\\\.)*+)"))
            .toList();

    private final List<SubstringMask> masks;

    TranscriptMask(Collection<String> keys, String token) {
        masks = Stream.concat(
                        keys.stream().filter(TranscriptMask::isSecret).map(SubstringMask::ofWhole),
                        Stream.of(new SubstringMask(token, SHORTEST_PART_OF_TOKEN)))
                .toList();
    }

    /** Hiding a dummy key like "none" would garble honest text. */
    private static boolean isSecret(String key) {
        return key.length() >= 8 || !KeyShapes.isDummy(key);
    }

    String inRequest(byte[] body) {
        mask(body, body.length);
        return new String(body, UTF_8);
    }

    String inReply(byte[] body) {
        String bytesAsText = new String(body, ISO_8859_1);
        for (Pattern field : STREAMED_TEXTS) {
            maskJoined(field.matcher(bytesAsText), body);
        }
        return inRequest(body);
    }

    /** A model spells a secret out over many events, so it shows only once their pieces are put together. */
    private void maskJoined(Matcher pieces, byte[] body) {
        ByteBuffer joined = ByteBuffer.allocate(body.length);
        while (pieces.find()) {
            joined.put(body, pieces.start(1), pieces.end(1) - pieces.start(1));
        }
        if (mask(joined.array(), joined.position())) {
            joined.flip();
            for (pieces.reset(); pieces.find(); ) {
                joined.get(body, pieces.start(1), pieces.end(1) - pieces.start(1));
            }
        }
    }

    private boolean mask(byte[] bytes, int length) {
        boolean found = false;
        for (SubstringMask mask : masks) {
            found |= mask.mask(bytes, length);
        }
        return found;
    }
}
