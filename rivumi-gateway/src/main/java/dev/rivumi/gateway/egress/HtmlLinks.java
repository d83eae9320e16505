package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.BufferedSource;

/** Changes the links in a Python index as it streams by. An index may have hundreds of megabytes. */
final class HtmlLinks {
    private static final int MAX_TAG_BYTES = 64 << 10;
    private static final Pattern HREF = Pattern.compile("(?i)(?<=\\s)href\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)')");

    private HtmlLinks() {}

    /** Copies HTML, changing each quoted {@code href}. All other bytes stay as they are. */
    static void copy(BufferedSource from, OutputStream to, UnaryOperator<String> change) throws IOException {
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
