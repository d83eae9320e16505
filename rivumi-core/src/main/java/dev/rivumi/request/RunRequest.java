package dev.rivumi.request;

import dev.rivumi.core.internal.FolderLoader;
import dev.rivumi.core.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that has passed a policy. Immutable. Only a {@link RequestValidator} can make one. */
public final class RunRequest {
    private final RequestPolicy policy;
    private final String instruction;
    private final List<SourceFile> files;
    private final AllowedPaths allowedPaths;
    private final List<List<String>> checks;
    private final @Nullable String model;
    private final @Nullable String environment;
    private final Map<String, String> labels;
    private final Map<Limit, Long> askedLimits;

    RunRequest(Draft draft, List<SourceFile> files) {
        this.policy = draft.policy;
        this.instruction = draft.instruction;
        this.files =
                files.stream().sorted(Comparator.comparing(SourceFile::path)).toList();
        this.allowedPaths = AllowedPaths.of(List.copyOf(draft.allowedPaths.values()));
        this.checks = List.copyOf(draft.checks.values());
        this.model = draft.model;
        this.environment = draft.environment;
        this.labels = Collections.unmodifiableMap(new TreeMap<>(draft.labels));
        this.askedLimits = Collections.unmodifiableMap(draft.limits);
    }

    /** Returns what the agent is told to do. */
    public String instruction() {
        return instruction;
    }

    /** Returns the files and links, sorted by path. */
    public List<SourceFile> files() {
        return files;
    }

    /** Returns the bytes in all files together. */
    public long totalBytes() {
        return files.stream().mapToLong(SourceFile::size).sum();
    }

    /** Returns what the run may change. */
    public AllowedPaths allowedPaths() {
        return allowedPaths;
    }

    /** Returns the commands that decide the verdict, each as its arguments. */
    public List<List<String>> checks() {
        return checks;
    }

    /** Returns the model that it names; if none, the host's default is used. */
    public Optional<String> model() {
        return Optional.ofNullable(model);
    }

    /** Returns the environment that it names; if none, {@link RequestPolicy#DEFAULT_ENVIRONMENT} is used. */
    public Optional<String> environment() {
        return Optional.ofNullable(environment);
    }

    /** Returns the caller's labels, sorted by name, by which runs can be listed. */
    public Map<String, String> labels() {
        return labels;
    }

    /** Returns its limits, with the policy's defaults filled in. */
    public RunLimits limits() {
        RunLimits limits = policy.defaultLimits();
        for (Map.Entry<Limit, Long> asked : askedLimits.entrySet()) {
            limits = limits.with(asked.getKey(), asked.getValue());
        }
        return limits;
    }

    /** Returns the policy that it passed. */
    public RequestPolicy policy() {
        return policy;
    }

    /**
     * Streams it as UTF-8 JSON that {@link RequestValidator} reads back, and leaves the stream open. Requests that ask
     * for the same give the same bytes. Limits that were not asked for are left to the reader's policy.
     */
    public void writeJson(OutputStream out) throws IOException {
        Json.write(out, json -> RequestWriter.write(json, this));
    }

    /** Returns a builder that starts from this request, under the same policy. */
    public Builder toBuilder() {
        return toBuilder(policy);
    }

    Builder toBuilder(RequestPolicy under) {
        Builder builder = new Builder(under, instruction).files(files);
        builder.allowedPaths.addAll(allowedPaths.patterns());
        builder.checks.addAll(checks);
        builder.model = model;
        builder.environment = environment;
        builder.labels.putAll(labels);
        builder.limits.putAll(askedLimits);
        return builder;
    }

    Map<Limit, Long> askedLimits() {
        return askedLimits;
    }

    /** Gives only sizes, because the instruction and files may be private. */
    @Override
    public String toString() {
        return "RunRequest[" + files.size() + " files, " + totalBytes() + " bytes, " + checks.size() + " checks]";
    }

    /** Gathers a request. Nothing is read or checked before {@link #build()}. Not thread-safe. */
    public static final class Builder {
        private final RequestPolicy policy;
        private final String instruction;
        private final List<Supplier<List<SourceFile>>> sources = new ArrayList<>();
        private final List<String> ignored = new ArrayList<>();
        private final List<String> allowedPaths = new ArrayList<>();
        private final List<List<String>> checks = new ArrayList<>();
        private final Map<String, String> labels = new LinkedHashMap<>();
        private final Map<Limit, Long> limits = new EnumMap<>(Limit.class);
        private @Nullable String model;
        private @Nullable String environment;

        Builder(RequestPolicy policy, String instruction) {
            this.policy = policy;
            this.instruction = Objects.requireNonNull(instruction, "instruction");
        }

        /**
         * Adds a folder's files as git sees them: without {@code .git} and without what it ignores.
         *
         * @throws IllegalStateException if {@code rivumi-runtime}, which reads folders, is not a dependency
         */
        public Builder directory(Path folder) {
            Objects.requireNonNull(folder, "folder");
            FolderLoader loader = ServiceLoader.load(FolderLoader.class, FolderLoader.class.getClassLoader())
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("Reading a folder needs dev.rivumi:rivumi-runtime."
                            + " Add that dependency, or add the files one by one with file(...)."));
            sources.add(() -> loader.load(folder, ignored, policy));
            return this;
        }

        /**
         * Leaves more out of each {@link #directory}, by rules written as the lines of a {@code .gitignore} at its root.
         * Unlike those, they also leave out what git tracks, such as a large asset or a committed secret.
         */
        public Builder ignore(String... rules) {
            ignored.addAll(List.of(rules));
            return this;
        }

        /** Adds a text file. */
        public Builder file(String path, String text) {
            sources.add(() -> List.of(SourceFile.text(path, text)));
            return this;
        }

        /** Adds a file or link. */
        public Builder file(SourceFile file) {
            return files(List.of(file));
        }

        /** Adds files and links. */
        public Builder files(Collection<SourceFile> files) {
            List<SourceFile> copy = List.copyOf(files);
            sources.add(() -> copy);
            return this;
        }

        /** Adds patterns, described at {@link AllowedPaths}. Without any the run is read-only. */
        public Builder allow(String... patterns) {
            allowedPaths.addAll(List.of(patterns));
            return this;
        }

        /** Adds a check, which must equal one that the operator allows. Without any the result is unchecked. */
        public Builder check(String... argv) {
            return check(List.of(argv));
        }

        /** Adds a check, as {@link #check(String...)} does. */
        public Builder check(List<String> argv) {
            checks.add(List.copyOf(argv));
            return this;
        }

        /** Picks one of the operator's models. */
        public Builder model(String name) {
            model = Objects.requireNonNull(name, "name");
            return this;
        }

        /** Picks one of the operator's environments. */
        public Builder environment(String name) {
            environment = Objects.requireNonNull(name, "name");
            return this;
        }

        /** Sets a label, by which the run can be listed. */
        public Builder label(String name, String value) {
            labels.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /** Sets how many turns the agent may take. */
        public Builder maxSteps(int steps) {
            limits.put(Limit.STEPS, (long) steps);
            return this;
        }

        /** Sets how long the run may take, rounded down to whole seconds. */
        public Builder wallTime(Duration time) {
            limits.put(Limit.WALL_TIME, time.toSeconds());
            return this;
        }

        /** Sets how many input and output tokens the run may use together. */
        public Builder maxTokens(long tokens) {
            limits.put(Limit.TOKENS, tokens);
            return this;
        }

        /**
         * Reads any folder and validates the request.
         *
         * @throws RequestRefusedException with every problem found
         */
        public RunRequest build() {
            Draft draft = new Draft(policy);
            draft.instruction(instruction);
            sources.forEach(source -> addFiles(draft, source));
            for (int i = 0; i < allowedPaths.size() && draft.admitsAllowedPath(i); i++) {
                draft.allowedPath(i, allowedPaths.get(i));
            }
            for (int i = 0; i < checks.size() && draft.admitsCheck(i); i++) {
                draft.check(i, checks.get(i));
            }
            if (model != null) {
                draft.model(model);
            }
            if (environment != null) {
                draft.environment(environment);
            }
            int index = 0;
            for (Map.Entry<String, String> label : labels.entrySet()) {
                if (draft.admitsLabel(index++)) {
                    draft.label(label.getKey(), label.getValue());
                }
            }
            limits.forEach(draft::limit);
            return draft.finish();
        }

        private static void addFiles(Draft draft, Supplier<List<SourceFile>> source) {
            List<SourceFile> files = List.of();
            try {
                files = source.get();
            } catch (RequestRefusedException refusal) {
                draft.problems.addAll(refusal);
            }
            for (SourceFile file : files) {
                if (draft.files.admitsAnother()) {
                    draft.files.add(DraftFiles.Place.inMap(file.path()), "content", file);
                }
            }
        }
    }
}
