package dev.rivumi.request;

import dev.rivumi.core.internal.AllowedChecks;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the operator lets a request hold and choose. Immutable. */
public final class RequestPolicy {
    /** The name of the environment of a request that names none. Every policy has it. */
    public static final String DEFAULT_ENVIRONMENT = "default";

    private static final RequestPolicy DEFAULTS = new Builder().build();
    private static final RequestPolicy NARROW = new Builder()
            .maxFiles(32)
            .maxFileBytes(64_000)
            .maxTotalBytes(512_000)
            .maxRequestBytes(768_000)
            .maxChangedBytes(1_024_000)
            .maxInstructionCharacters(32_000)
            .maxAllowedPaths(32)
            .maxChecks(4)
            .steps(12, 20)
            .wallTime(Duration.ofSeconds(180), Duration.ofSeconds(220))
            .textOnly(true)
            .portableOnly()
            .build();

    // A private copy, which nothing changes.
    private final Builder settings;
    private final boolean leftToServer;

    private RequestPolicy(Builder settings, boolean leftToServer) {
        this.settings = new Builder(settings);
        this.leftToServer = leftToServer;
    }

    /** Returns the policy for real repositories: 200,000 files of 128 MiB each and 2 GiB together. */
    public static RequestPolicy defaults() {
        return DEFAULTS;
    }

    /** Returns the policy for small jobs from strangers: 32 text files of 64,000 bytes each and 512,000 together. */
    public static RequestPolicy narrow() {
        return NARROW;
    }

    /** Returns a builder that starts from {@link #defaults()}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a builder that starts from this policy. It does not inherit {@link #leftToServer()}. */
    public Builder toBuilder() {
        return new Builder(settings);
    }

    /**
     * Returns this policy for a client whose server decides what may run. It keeps the size caps and path rules, and
     * admits any check, model, environment and limits. A host validates each request again under its own policy.
     */
    public RequestPolicy leftToServer() {
        return new RequestPolicy(settings, true);
    }

    /** Returns the most files and links in a request. */
    public int maxFiles() {
        return settings.maxFiles;
    }

    /** Returns the most decoded bytes in one file. */
    public int maxFileBytes() {
        return settings.maxFileBytes;
    }

    /** Returns the most decoded bytes in all files together. */
    public long maxTotalBytes() {
        return settings.maxTotalBytes;
    }

    /** Returns the most bytes in a JSON body. */
    public long maxRequestBytes() {
        return settings.maxRequestBytes;
    }

    /** Returns the most bytes in the files that a run adds or modifies, together, and the most in its patch. */
    public int maxChangedBytes() {
        return settings.maxChangedBytes;
    }

    /** Returns the most Unicode code points in an instruction. */
    public int maxInstructionCharacters() {
        return settings.maxInstructionCharacters;
    }

    /** Returns the most allowed paths in a request. */
    public int maxAllowedPaths() {
        return settings.maxAllowedPaths;
    }

    /** Returns the most checks in a request. */
    public int maxChecks() {
        return settings.maxChecks;
    }

    /** Returns the limits of a request that sets none. */
    public RunLimits defaultLimits() {
        return settings.defaultLimits;
    }

    /** Returns the highest limits that a request may set. */
    public RunLimits maxLimits() {
        return settings.maxLimits;
    }

    /** Returns whether binary files and links are refused. */
    public boolean textOnly() {
        return settings.textOnly;
    }

    /**
     * Returns whether links that lead outside, and names that differ only by case or Unicode form, are refused. They
     * are in {@link #narrow()} and in the policies built from it.
     */
    public boolean portableOnly() {
        return settings.portableOnly;
    }

    /** Returns the models that a request may name. */
    public Set<String> models() {
        return Collections.unmodifiableSet(settings.models);
    }

    /** Returns the environments that a request may name, each with the checks allowed in it. */
    public Map<String, List<List<String>>> environments() {
        Map<String, List<List<String>>> checks = new LinkedHashMap<>();
        settings.environments.forEach((name, allowed) -> checks.put(name, allowed.exact()));
        return Collections.unmodifiableMap(checks);
    }

    /**
     * Returns the caps on a request's repository. It may be as large as the files, and always has room for a commit.
     * It is for Rivumi's own modules.
     */
    public RequestPolicy forRepository() {
        long bytes = Math.max(maxTotalBytes(), Builder.MIB);
        return builder()
                .maxFiles(Math.max(maxFiles(), 1_000))
                .maxFileBytes((int) Math.min(bytes, 1024L * Builder.MIB))
                .maxTotalBytes(bytes)
                .build();
    }

    /** Returns an environment's checks or, if it is not listed, the default one's. It is for Rivumi's own modules. */
    public AllowedChecks allowedChecks(String environment) {
        return Objects.requireNonNull(
                settings.environments.getOrDefault(environment, settings.environments.get(DEFAULT_ENVIRONMENT)));
    }

    /** Takes null for the host's default model, which is its first. */
    boolean lacksPrices(@Nullable String model) {
        String name =
                model != null ? model : settings.models.stream().findFirst().orElse("");
        return !leftToServer && settings.unpricedModels.contains(name);
    }

    boolean isLeftToServer() {
        return leftToServer;
    }

    /** Builds a policy. Not thread-safe. A value out of range is an {@link IllegalArgumentException}. */
    public static final class Builder {
        private static final int MIB = 1024 * 1024;

        private int maxFiles = 200_000;
        private int maxFileBytes = 128 * MIB;
        private long maxTotalBytes = 2048L * MIB;
        private long maxRequestBytes = 192L * MIB;
        private int maxChangedBytes = 32 * MIB;
        private int maxInstructionCharacters = 100_000;
        private int maxAllowedPaths = 1_000;
        private int maxChecks = 16;
        private RunLimits defaultLimits = new RunLimits(30, 600);
        private RunLimits maxLimits = new RunLimits(500, 21_600);
        private boolean textOnly;
        private boolean portableOnly;
        private Set<String> unpricedModels = Set.of();
        private final Set<String> models = new LinkedHashSet<>();
        private final Map<String, AllowedChecks> environments = new LinkedHashMap<>();

        private Builder() {
            environments.put(DEFAULT_ENVIRONMENT, AllowedChecks.DEFAULT);
        }

        private Builder(Builder other) {
            maxFiles = other.maxFiles;
            maxFileBytes = other.maxFileBytes;
            maxTotalBytes = other.maxTotalBytes;
            maxRequestBytes = other.maxRequestBytes;
            maxChangedBytes = other.maxChangedBytes;
            maxInstructionCharacters = other.maxInstructionCharacters;
            maxAllowedPaths = other.maxAllowedPaths;
            maxChecks = other.maxChecks;
            defaultLimits = other.defaultLimits;
            maxLimits = other.maxLimits;
            textOnly = other.textOnly;
            portableOnly = other.portableOnly;
            models.addAll(other.models);
            unpricedModels = other.unpricedModels;
            environments.putAll(other.environments);
        }

        /** Sets the most files and links in a request. */
        public Builder maxFiles(int count) {
            maxFiles = (int) within("maxFiles", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /** Sets the most decoded bytes in one file, up to 1 GiB. */
        public Builder maxFileBytes(int bytes) {
            maxFileBytes = (int) within("maxFileBytes", bytes, 1, 1024L * MIB);
            return this;
        }

        /** Sets the most decoded bytes in all files together. */
        public Builder maxTotalBytes(long bytes) {
            maxTotalBytes = within("maxTotalBytes", bytes, 1, Long.MAX_VALUE);
            return this;
        }

        /** Sets the most bytes in a JSON body. */
        public Builder maxRequestBytes(long bytes) {
            maxRequestBytes = within("maxRequestBytes", bytes, 1, Long.MAX_VALUE);
            return this;
        }

        /** Sets the most bytes in the files that a run adds or modifies, and the most in its patch, up to 256 MiB. */
        public Builder maxChangedBytes(int bytes) {
            maxChangedBytes = (int) within("maxChangedBytes", bytes, 1, 256L * MIB);
            return this;
        }

        /** Sets the most Unicode code points in an instruction. */
        public Builder maxInstructionCharacters(int count) {
            maxInstructionCharacters = (int) within("maxInstructionCharacters", count, 1, 512L * MIB);
            return this;
        }

        /** Sets the most allowed paths in a request; 0 admits only read-only runs. */
        public Builder maxAllowedPaths(int count) {
            maxAllowedPaths = (int) within("maxAllowedPaths", count, 0, Integer.MAX_VALUE);
            return this;
        }

        /** Sets the most checks in a request. */
        public Builder maxChecks(int count) {
            maxChecks = (int) within("maxChecks", count, 0, Integer.MAX_VALUE);
            return this;
        }

        /** Sets the steps of a request that asks for none, and the most that one may ask for. */
        public Builder steps(int byDefault, int most) {
            return limit(LimitField.STEPS, byDefault, most);
        }

        /**
         * Sets, in whole seconds, the wall time of a request that asks for none, and the most that one may ask for. That
         * is also the most check time.
         */
        public Builder wallTime(Duration byDefault, Duration most) {
            return limit(LimitField.WALL_TIME, byDefault.toSeconds(), most.toSeconds());
        }

        /** Sets the token budget of a request that asks for none, and the most. Without this there is neither. */
        public Builder tokens(long byDefault, long most) {
            return limit(LimitField.TOKENS, byDefault, most);
        }

        /** Sets the budget of money of a request that asks for none, and the most. Every model then needs prices. */
        public Builder cost(BigDecimal byDefault, BigDecimal most) {
            if (LimitField.countOf(byDefault) == 0 || LimitField.countOf(byDefault) > LimitField.countOf(most)) {
                throw new IllegalArgumentException("The default for maxCost must be at least "
                        + LimitField.COST.written(1) + " and within the most, which is at most "
                        + LimitField.COST.written(LimitField.COST.ceiling) + ".");
            }
            return limit(LimitField.COST, LimitField.countOf(byDefault), LimitField.countOf(most));
        }

        /** Names the models with which a request cannot have a {@code maxCost}. A host sets this from its models. */
        public Builder unpricedModels(Collection<String> names) {
            unpricedModels = Set.copyOf(names);
            return this;
        }

        /** Sets whether binary files and links are refused. */
        public Builder textOnly(boolean textOnly) {
            this.textOnly = textOnly;
            return this;
        }

        /** Sets the models that a request may name. Until then it may name none, and gets the host's default. */
        public Builder models(Collection<String> names) {
            models.clear();
            models.addAll(List.copyOf(names));
            return this;
        }

        /** Allows one more check in the default environment. */
        public Builder allowCheck(String... argv) {
            return environment(DEFAULT_ENVIRONMENT, allowed(DEFAULT_ENVIRONMENT).and(List.of(argv)));
        }

        /** Allows a check with a parameter in the default environment. */
        public Builder allowCheck(CheckTemplate template) {
            return environment(DEFAULT_ENVIRONMENT, allowed(DEFAULT_ENVIRONMENT).and(template));
        }

        /** Lets requests name an environment, and sets all the checks without a parameter allowed in it. */
        public Builder environment(String name, Collection<List<String>> checks) {
            return environment(
                    name, new AllowedChecks(List.copyOf(checks), allowed(name).templates()));
        }

        /** Lets requests name an environment, and sets all its checks. It is for Rivumi's own modules. */
        public Builder environment(String name, AllowedChecks checks) {
            if (name.isBlank()) {
                throw new IllegalArgumentException("An environment needs a name.");
            }
            environments.put(name, checks);
            return this;
        }

        private AllowedChecks allowed(String environment) {
            return environments.getOrDefault(environment, AllowedChecks.NONE);
        }

        /** Returns the policy. */
        public RequestPolicy build() {
            return new RequestPolicy(this, false);
        }

        private Builder portableOnly() {
            portableOnly = true;
            return this;
        }

        private Builder limit(LimitField limit, long byDefault, long most) {
            within("The most for " + limit.jsonName, most, 1, limit.ceiling);
            within("The default for " + limit.jsonName, byDefault, 1, most);
            defaultLimits = defaultLimits.with(Map.of(limit, byDefault));
            maxLimits = maxLimits.with(Map.of(limit, most));
            return this;
        }

        private static long within(String name, long value, long least, long most) {
            if (value < least || value > most) {
                throw new IllegalArgumentException(name + " must be from " + least + " to " + most + ", not " + value);
            }
            return value;
        }
    }
}
