package dev.rivumi.run;

import dev.rivumi.core.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run as it stood at one moment; final once its status {@linkplain RunStatus#isTerminal() is terminal}. Immutable.
 *
 * <p>The answer, patch and outputs are what the sandbox produced. Pass them through {@link UntrustedText} before
 * logging them or showing them in a terminal.
 */
public final class RunResult {
    private final ResultFields values;

    private RunResult(ResultFields values) {
        this.values = values;
    }

    /** Returns a builder of a queued run, for implementations of {@link Runs} and for tests. */
    public static Builder builder(String runId) {
        return new Builder(new ResultFields()).runId(runId);
    }

    /**
     * Reads what {@link #toJson()} wrote, in this release or another. Unknown fields are skipped.
     *
     * @throws IllegalArgumentException if it is not a result
     */
    public static RunResult fromJson(String json) {
        return Json.read(json, ResultJson::read);
    }

    /**
     * Reads what {@link #writeJson} wrote, without holding the document in the heap, and leaves the stream open.
     *
     * @throws IllegalArgumentException if it is not a result
     */
    public static RunResult fromJson(InputStream json) throws IOException {
        return Json.read(json, ResultJson::read);
    }

    /** Returns the run's id. */
    public String runId() {
        return values.runId;
    }

    /** Returns where the run stands. */
    public RunStatus status() {
        return values.status;
    }

    /** Returns why it ended; empty until it has, and for a reason that only a later release knows. */
    public Optional<RunReason> reason() {
        return Optional.ofNullable(values.reason);
    }

    /** Returns what happened and, after a failure, what to do about it. */
    public String message() {
        return values.message;
    }

    /** Returns the agent's last words. They have no bearing on the verdict. */
    public String answer() {
        return values.answer;
    }

    /** Returns the changes as a diff that {@code git apply} accepts once saved as UTF-8. A failed run may have one. */
    public String patch() {
        return values.patch;
    }

    /** Returns the patch's changes as values, which can be applied to a folder or committed. */
    public Changes changes() {
        boolean lacking = values.changes.isEmpty()
                && !(patch().isEmpty() && changedFiles().isEmpty());
        return lacking ? Changes.LEFT_OUT : values.changes;
    }

    /** Returns the paths that the patch adds, modifies or deletes. */
    public List<String> changedFiles() {
        return values.changedFiles;
    }

    /** Returns the new files that were left out of the patch. A path that ends in {@code /} stands for a folder. */
    public List<String> droppedFiles() {
        return values.droppedFiles;
    }

    /** Returns what a reader of the patch should know, such as which of the agent's files were left out. */
    public List<String> warnings() {
        return values.warnings;
    }

    /** Returns the checks that ran, in order. */
    public List<CheckResult> checks() {
        return values.checks;
    }

    /** Returns how the tests compare with those on the original files, if any check reported tests. */
    public Optional<TestSummary> tests() {
        return Optional.ofNullable(values.tests);
    }

    /** Returns the files that the request's {@code keep} brought back, sorted by path. The run's handle opens them. */
    public List<KeptFile> keptFiles() {
        return values.keptFiles;
    }

    /**
     * Returns the kept file at a path.
     *
     * @throws NoSuchElementException if there is none
     */
    public KeptFile keptFile(String path) {
        return keptFiles().stream()
                .filter(file -> file.path().equals(path))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException("The run has kept no file '"
                        + UntrustedText.line(path, 200) + "'. Its result lists those that it has."));
    }

    /** Returns how the agent ended, if it did. */
    public Optional<AgentOutput> agent() {
        return Optional.ofNullable(values.agent);
    }

    /** Returns what the run spent on its model. */
    public Usage usage() {
        return values.usage;
    }

    /** Returns the names of the protections that were in force, such as {@code egress_denied}. */
    public List<String> protections() {
        return values.protections;
    }

    /** Returns what clean-up has confirmed. */
    public Cleanup cleanup() {
        return values.cleanup;
    }

    /** Returns whose run it is. */
    public String owner() {
        return values.owner;
    }

    /** Returns its request's labels. */
    public Map<String, String> labels() {
        return values.labels;
    }

    /** Returns which attempt this is, counting from 1. */
    public int attempt() {
        return values.attempt;
    }

    /** Returns when it was accepted, if that was recorded. */
    public Optional<Instant> submittedAt() {
        return Optional.ofNullable(values.submittedAt);
    }

    /** Returns when it left the queue, if it has. */
    public Optional<Instant> startedAt() {
        return Optional.ofNullable(values.startedAt);
    }

    /** Returns when it ended, if it has. */
    public Optional<Instant> finishedAt() {
        return Optional.ofNullable(values.finishedAt);
    }

    /** Returns the digest of the image that it ran in, on a backend that has images. */
    public Optional<String> imageDigest() {
        return Optional.ofNullable(values.imageDigest);
    }

    /** Returns a builder that starts from this result. */
    public Builder toBuilder() {
        return new Builder(values.clone());
    }

    /** Returns it as one line of JSON. */
    public String toJson() {
        return Json.write(out -> ResultJson.write(out, this));
    }

    /** Streams it as UTF-8 JSON, and leaves the stream open. */
    public void writeJson(OutputStream stream) throws IOException {
        Json.write(stream, out -> ResultJson.write(out, this));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunResult that
                && runId().equals(that.runId())
                && ResultJson.digest(this).equals(ResultJson.digest(that));
    }

    @Override
    public int hashCode() {
        return Objects.hash(runId(), status());
    }

    /** Gives the id, verdict and message, safe to log. */
    @Override
    public String toString() {
        return UntrustedText.line(runId() + ": " + status().id()
                + reason().map(reason -> " (" + reason.id() + ")").orElse("")
                + (message().isEmpty() ? "" : ": " + message()));
    }

    /** Builds a result. Whatever is not set is empty. Not thread-safe. */
    public static final class Builder {
        private final ResultFields values;

        private Builder(ResultFields values) {
            this.values = values;
        }

        /** Sets the run's id. */
        public Builder runId(String runId) {
            values.runId = Objects.requireNonNull(runId, "runId");
            return this;
        }

        /** Sets the status, and clears a reason that does not go with it. */
        public Builder status(RunStatus status) {
            values.status = Objects.requireNonNull(status, "status");
            if (values.reason != null && values.reason.status() != status) {
                values.reason = null;
            }
            return this;
        }

        /** Sets the reason, and the status that goes with it. */
        public Builder reason(RunReason reason) {
            values.reason = reason;
            values.status = reason.status();
            return this;
        }

        /** Sets the message. */
        public Builder message(String message) {
            values.message = Objects.requireNonNull(message, "message");
            return this;
        }

        /** Sets the agent's last words. */
        public Builder answer(String answer) {
            values.answer = Objects.requireNonNull(answer, "answer");
            return this;
        }

        /** Sets the diff. */
        public Builder patch(String patch) {
            values.patch = Objects.requireNonNull(patch, "patch");
            return this;
        }

        /** Sets the changes, and the changed files to their paths. */
        public Builder changes(Changes changes) {
            values.changes = changes;
            values.changedFiles = changes.files().stream().map(FileChange::path).toList();
            return this;
        }

        /** Sets the changed files alone, for a result that does not carry its changes. */
        public Builder changedFiles(Collection<String> paths) {
            values.changedFiles = List.copyOf(paths);
            return this;
        }

        /** Sets the dropped files. */
        public Builder droppedFiles(Collection<String> paths) {
            values.droppedFiles = List.copyOf(paths);
            return this;
        }

        /** Sets the warnings. */
        public Builder warnings(Collection<String> sentences) {
            values.warnings = List.copyOf(sentences);
            return this;
        }

        /** Sets the checks that ran. */
        public Builder checks(List<CheckResult> checks) {
            values.checks = List.copyOf(checks);
            return this;
        }

        /** Sets how the tests compare with those on the original files. */
        public Builder tests(@Nullable TestSummary tests) {
            values.tests = tests;
            return this;
        }

        /** Sets the kept files. */
        public Builder keptFiles(List<KeptFile> files) {
            values.keptFiles = List.copyOf(files);
            return this;
        }

        /** Sets how the agent ended. */
        public Builder agent(@Nullable AgentOutput agent) {
            values.agent = agent;
            return this;
        }

        /** Sets what the run spent. */
        public Builder usage(Usage usage) {
            values.usage = Objects.requireNonNull(usage, "usage");
            return this;
        }

        /** Sets the names of the protections in force. */
        public Builder protections(Collection<String> names) {
            values.protections = List.copyOf(names);
            return this;
        }

        /** Sets what clean-up has confirmed. */
        public Builder cleanup(Cleanup cleanup) {
            values.cleanup = Objects.requireNonNull(cleanup, "cleanup");
            return this;
        }

        /** Sets whose run it is. */
        public Builder owner(String owner) {
            values.owner = Objects.requireNonNull(owner, "owner");
            return this;
        }

        /** Sets the labels. */
        public Builder labels(Map<String, String> labels) {
            values.labels = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(labels)));
            return this;
        }

        /** Sets which attempt this is. */
        public Builder attempt(int attempt) {
            values.attempt = attempt;
            return this;
        }

        /** Sets when it was accepted. */
        public Builder submittedAt(@Nullable Instant time) {
            values.submittedAt = time;
            return this;
        }

        /** Sets when it left the queue. */
        public Builder startedAt(@Nullable Instant time) {
            values.startedAt = time;
            return this;
        }

        /** Sets when it ended. */
        public Builder finishedAt(@Nullable Instant time) {
            values.finishedAt = time;
            return this;
        }

        /** Sets the digest of its image. */
        public Builder imageDigest(@Nullable String digest) {
            values.imageDigest = digest;
            return this;
        }

        /** Returns the result. */
        public RunResult build() {
            return new RunResult(values.clone());
        }
    }
}
