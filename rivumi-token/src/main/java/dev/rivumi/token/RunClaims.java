package dev.rivumi.token;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a token grants: one model, to one attempt of one run, at one audience. Immutable. */
public final class RunClaims {
    private final String audience;
    private final String runId;
    private final int attempt;
    private final String model;

    RunClaims(String audience, String runId, int attempt, String model) {
        this.audience = audience;
        this.runId = runId;
        this.attempt = attempt;
        this.model = model;
    }

    /** Returns a builder. The audience, run id and model are required. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the service that may accept the token. */
    public String audience() {
        return audience;
    }

    /** Returns the run's id. */
    public String runId() {
        return runId;
    }

    /** Returns which attempt of the run this is. */
    public int attempt() {
        return attempt;
    }

    /** Returns the model that the run may call. */
    public String model() {
        return model;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunClaims claims
                && audience.equals(claims.audience)
                && runId.equals(claims.runId)
                && attempt == claims.attempt
                && model.equals(claims.model);
    }

    @Override
    public int hashCode() {
        return Objects.hash(audience, runId, attempt, model);
    }

    @Override
    public String toString() {
        return "RunClaims[audience=" + audience + ", runId=" + runId + ", attempt=" + attempt + ", model=" + model
                + "]";
    }

    static String required(String name, String value) {
        if (value.isEmpty()) {
            throw new IllegalArgumentException("The " + name + " is required, and cannot be empty.");
        }
        return value;
    }

    /** Collects claims. */
    public static final class Builder {
        private String audience = "";
        private String runId = "";
        private int attempt = 1;
        private String model = "";

        private Builder() {}

        /** Sets the service that may accept the token. */
        public Builder audience(String audience) {
            this.audience = audience;
            return this;
        }

        /** Sets the run's id. */
        public Builder runId(String runId) {
            this.runId = runId;
            return this;
        }

        /** Sets which attempt of the run this is: 1 by default, and never negative. */
        public Builder attempt(int attempt) {
            if (attempt < 0) {
                throw new IllegalArgumentException("The attempt cannot be negative, but is " + attempt);
            }
            this.attempt = attempt;
            return this;
        }

        /** Sets the model that the run may call. */
        public Builder model(String model) {
            this.model = model;
            return this;
        }

        /**
         * Returns the claims.
         *
         * @throws IllegalArgumentException if a required one is missing or empty
         */
        public RunClaims build() {
            return new RunClaims(
                    required("audience", audience), required("run id", runId), attempt, required("model", model));
        }
    }
}
