package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Decides whether a relative path stays below its base, however the server at the other end decodes it. */
final class RoutePath {
    private static final int MAX_DECODINGS = 4;
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    /** Backslashes, controls, bytes that were not UTF-8, and IIS's own escapes. */
    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\\\p{Cntrl}\uFFFD]|%[uU]\\p{XDigit}{4}");
    /** Servlet containers cut a segment at a semicolon, and Windows drops the dots and spaces at its end. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("(^|/) *\\.[. ]*([/;?#]|$)");

    private RoutePath() {}

    /** Takes a path that is still percent-encoded, without a leading slash. */
    static boolean staysBelow(String encodedPath) {
        String path = encodedPath;
        for (int i = 0; i <= MAX_DECODINGS; i++) {
            path = Normalizer.normalize(path, Normalizer.Form.NFKC);
            if (path.startsWith("/")
                    || FORBIDDEN.matcher(path).find()
                    || DOT_SEGMENT.matcher(path).find()) {
                return false;
            }
            if (!ESCAPE.matcher(path).find()) {
                return true;
            }
            path = URLDecoder.decode(STRAY_PERCENT.matcher(path).replaceAll("%25"), UTF_8);
        }
        return false;
    }
}
