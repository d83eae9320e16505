package dev.rivumi.gateway.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.BufferedSource;

/** Changes the links in a package index as it streams by. An index may have hundreds of megabytes. */
public final class LinkRewriter {
    private static final int MAX_TAG_BYTES = 64 << 10;
    private static final Pattern HREF = Pattern.compile("(?i)(?<=\\s)href\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)')");
    private static final JsonFactory JSON = JsonFactory.builder()
            // Jackson 2.15 has no cap on names. This puts them under the cap on strings.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(4 << 20).build())
            .build();

    private LinkRewriter() {}

    /** Copies JSON, changing the strings under the given key. */
    public static void inJson(BufferedSource from, OutputStream to, String key, UnaryOperator<String> change)
            throws IOException {
        try (JsonParser parser = JSON.createParser(from.inputStream());
                JsonGenerator generator = JSON.createGenerator(to)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING && key.equals(parser.currentName())) {
                    generator.writeString(change.apply(parser.getText()));
                } else if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        }
    }

    /** Copies HTML, changing each quoted {@code href}. All other bytes stay as they are. */
    public static void inHtml(BufferedSource from, OutputStream to, UnaryOperator<String> change) throws IOException {
        while (!from.exhausted()) {
            long nextTag = from.indexOf((byte) '<', 1, MAX_TAG_BYTES);
            String tag = from.readString(nextTag < 0 ? from.getBuffer().size() : nextTag, ISO_8859_1);
            String changed = HREF.matcher(tag).replaceAll(match -> {
                String link = (match.group(1) == null ? match.group(2) : match.group(1)).replace("&amp;", "&");
                String escaped = change.apply(link).replace("&", "&amp;").replace("\"", "%22");
                return Matcher.quoteReplacement("href=\"" + escaped + "\"");
            });
            to.write(changed.getBytes(ISO_8859_1));
        }
    }
}
