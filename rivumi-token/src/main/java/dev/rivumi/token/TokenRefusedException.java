package dev.rivumi.token;

/** A token was refused. The message quotes nothing from it, so it is safe to log and to send back. */
public final class TokenRefusedException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Why a token was refused. */
    public enum Reason {
        /** It has more than 4,096 characters. */
        TOO_LARGE,
        /** It is not three parts joined by dots, or its header or payload is not one JSON object. */
        MALFORMED,
        /** A part is not canonical base64url: it has padding, another character, or stray bits. */
        BAD_ENCODING,
        /** Its {@code alg} is not {@code HS256}. */
        UNSUPPORTED_ALGORITHM,
        /** Its header has a field besides {@code alg}, {@code kid} and {@code typ}, or a type other than JWT. */
        UNSUPPORTED_HEADER,
        /** It names no key, or one that the verifier does not have. */
        UNKNOWN_KEY,
        /** Its signature is wrong. */
        BAD_SIGNATURE,
        /** A claim or a header field appears twice. */
        DUPLICATE_CLAIM,
        /** A required claim is absent. */
        MISSING_CLAIM,
        /** A claim has the wrong type or an impossible value. */
        INVALID_CLAIM,
        /** It is for another audience, or for more than one. */
        WRONG_AUDIENCE,
        /** Its issue time, or its {@code nbf}, is in the future. */
        NOT_YET_VALID,
        /** Its expiry has come. */
        EXPIRED
    }

    private final Reason reason;

    TokenRefusedException(Reason reason, String problem) {
        super("The token " + problem + ".");
        this.reason = reason;
    }

    /** Returns why the token was refused. */
    public Reason reason() {
        return reason;
    }
}
