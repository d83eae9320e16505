package dev.rivumi.token;

import dev.rivumi.token.TokenRefusedException.Reason;
import java.util.Arrays;
import java.util.Base64;

/** Canonical base64url, in which any bytes have exactly one spelling. */
final class Base64Url {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();

    private Base64Url() {}

    static String encode(byte[] bytes) {
        return ENCODER.encodeToString(bytes);
    }

    static byte[] decode(byte[] text, int from, int to) throws TokenRefusedException {
        // The JDK accepts padding, and ignores the bits of the last character that belong to no byte.
        if (from < to && !canEnd((to - from) % 4, text[to - 1])) {
            throw notCanonical();
        }
        try {
            return Base64.getUrlDecoder().decode(Arrays.copyOfRange(text, from, to));
        } catch (IllegalArgumentException e) {
            throw notCanonical();
        }
    }

    private static boolean canEnd(int lastGroupLength, byte last) {
        return switch (lastGroupLength) {
            case 0 -> last != '=';
            case 2 -> "AQgw".indexOf(last) >= 0;
            case 3 -> "AEIMQUYcgkosw048".indexOf(last) >= 0;
            default -> false;
        };
    }

    static TokenRefusedException notCanonical() {
        return new TokenRefusedException(Reason.BAD_ENCODING, "is not canonical base64url");
    }
}
