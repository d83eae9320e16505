package dev.rivumi.gateway.transcript;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.net.Redactor;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Overwrites secrets, and long parts of them, in the bodies of a call. */
final class SecretMask {
    /** Shorter keys are stand-ins like "none", and hiding those would garble honest text. */
    private static final int SHORTEST_SECRET = 8;

    private static final int SHORTEST_PART = 16;

    /** The fields in which the three APIs stream a text, a few characters in each event. */
    private static final List<Pattern> STREAMED_TEXTS = List.of(
                    "content", "text", "delta", "arguments", "partial_json", "thinking", "reasoning\\w*", "refusal")
            .stream()
            .map(name -> Pattern.compile("\"" + name + "\"\\s*+:\\s*+\"((?:[^\"\\\\]++|\\\\.)*+)"))
            .toList();

    private final List<Redactor> redactors;

    SecretMask(Collection<String> secrets) {
        redactors = secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .map(secret -> new Redactor(secret, SHORTEST_PART))
                .toList();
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
        for (Redactor redactor : redactors) {
            found |= redactor.mask(bytes, length);
        }
        return found;
    }
}
