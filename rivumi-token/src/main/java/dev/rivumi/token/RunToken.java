package dev.rivumi.token;

import java.time.Instant;

/** A freshly minted token. Whoever holds its text can use it, so only {@link #reveal()} gives that out. Immutable. */
public final class RunToken {
    private final String text;
    private final Instant expiresAt;

    RunToken(String text, Instant expiresAt) {
        this.text = text;
        this.expiresAt = expiresAt;
    }

    /** Returns the compact JWT. Keep it out of logs, arguments and environment variables. */
    public String reveal() {
        return text;
    }

    /** Returns the first instant at which the token no longer works. */
    public Instant expiresAt() {
        return expiresAt;
    }

    @Override
    public String toString() {
        return "RunToken[expiresAt=" + expiresAt + "]";
    }
}
